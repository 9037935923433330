"""PNG, at one pixel a cell. Dark is alive, as ink on paper, and transparent is dead."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator

from PIL import Image, PngImagePlugin

from lifewright.formats.document import Document
from lifewright.formats.options import WriteOptions
from lifewright.formats.source import Source
from lifewright.model.box import Box
from lifewright.model.ceilings import PNG_PIXELS
from lifewright.model.cells.packed import PackedRows, row_bytes
from lifewright.model.errors import InputError, LifeWarning, TooLargeError
from lifewright.model.world import Notes, World

_MID_GREY = 128
# Pillow holds a byte a pixel of a black and white picture, and a few copies of four for any other.
_BYTES_PER_BIT, _BYTES_PER_COLOUR = 2, 16
# Pillow's name for packed rows with the lowest bit first and 1 for black.
_PACKED = "1;IR"

# The signature, and then chunks: a length, a kind, the content and a checksum.
_SIGNATURE_BYTES, _CHUNK, _CHECKSUM_BYTES = 8, struct.Struct(">I4s"), 4
_HEADER = struct.Struct(">16xIIBB")
_CHANNELS = {2: 3, 4: 2, 6: 4}  # Of each colour type that has more than one.
_INFLATED_BYTES = 1 << 22


def read(source: Source) -> Document:
    """Read a picture of any colour type."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About chunks that Pillow passes over.
            image = _decoded(source)
        bits = image if _is_bits(image) else _black_and_white(image, source.name)
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error, zlib.error):
        raise source.error("the picture is damaged or cut short") from None
    rows = PackedRows(Box(0, 0, *image.size), bits.tobytes("raw", _PACKED))
    name, author = (
        " ".join(image.text.get(key, "").split()) or None for key in ("Title", "Author")
    )
    notes = Notes(name, author, tuple(image.text.get("Comment", "").splitlines()))
    return Document(World.boxed(rows)._replace(notes=notes))


def _decoded(source: Source) -> PngImagePlugin.PngImageFile:
    width, height, depth, colour_type = _HEADER.unpack_from(source.head("png"))
    if width * height > PNG_PIXELS:
        raise _too_large(f"{source.name}: {Box(0, 0, width, height).in_words()}")
    source.admit(width, height, _BYTES_PER_BIT)
    size = height * (1 + row_bytes(width * depth * _CHANNELS.get(colour_type, 1)))
    data = source.data(2 * size)
    # Unlike Image.open, this leaves the limit on size to us.
    PngImagePlugin.PngImageFile(io.BytesIO(data)).verify()
    image = PngImagePlugin.PngImageFile(io.BytesIO(data))
    source.admit(*image.size, _BYTES_PER_BIT if _is_bits(image) else _BYTES_PER_COLOUR)
    if image.n_frames > 1:
        raise source.error("this is an animation, and a pattern is one picture")
    if image.size != (width, height) or not _has_pixels(data, size):
        raise EOFError
    image.load()
    return image


def _is_bits(image: Image.Image) -> bool:
    return image.mode == "1" and not image.has_transparency_data


def _too_large(what: str) -> TooLargeError:
    return TooLargeError(f"{what} is over the limit of {PNG_PIXELS:,} pixels for a PNG")


def _has_pixels(data: bytes, size: int) -> bool:
    """Whether the pixels inflate to so many bytes. Pillow would paint the rest black in silence."""
    chunks, start, inflater = memoryview(data), _SIGNATURE_BYTES, zlib.decompressobj()
    while size > 0 and start < len(data):
        length, kind = _CHUNK.unpack_from(data, start)
        start += _CHUNK.size
        block: bytes | memoryview = chunks[start : start + length * (kind == b"IDAT")]
        while size > 0 and (pixels := inflater.decompress(block, _INFLATED_BYTES)):
            size, block = size - len(pixels), inflater.unconsumed_tail
        start += length + _CHECKSUM_BYTES
    return size <= 0


def _black_and_white(image: Image.Image, name: str) -> Image.Image:
    if image.mode.startswith("I"):  # 16 bits, which a conversion would clip and not scale.
        brightest = image.getextrema()[1]
        assert isinstance(brightest, int | float)
        image = image.point(lambda shade: shade / 257) if brightest > 255 else image
    picture = image.convert("RGBA")
    colours = picture.getcolors(2) or []
    if sorted(colour[3] for _, colour in colours if isinstance(colour, tuple)) == [0, 255]:
        # One colour on a transparent ground is the drawing, however light it is.
        return picture.getchannel("A").point(lambda opacity: 255 - opacity, "1")
    grey = Image.alpha_composite(Image.new("RGBA", image.size, "white"), picture).convert("L")
    shades = [shade for shade, count in enumerate(grey.histogram()) if count]
    if len(shades) > 2:
        message = f"{name}: has {len(shades)} shades; those darker than mid-grey are taken as alive"
        warnings.warn(message, LifeWarning, stacklevel=1)
    lightest_alive = shades[0] if len(shades) == 2 else _MID_GREY - 1
    return grey.point(lambda shade: 0 if shade <= lightest_alive else 255, "1")


def write(world: World, options: WriteOptions) -> Iterator[bytes]:
    """The frame in black and white, with the notes under PNG's standard keywords."""
    frame, (name, author, comments) = world.frame, world.notes
    if frame.width * frame.height > PNG_PIXELS:
        raise _too_large(frame.in_words())
    options.limits.require(_BYTES_PER_BIT * frame.width * frame.height, f"a {frame.in_words()} PNG")
    texts = PngImagePlugin.PngInfo()
    for keyword, text in ("Title", name), ("Author", author), ("Comment", "\n".join(comments)):
        if text:
            texts.add_text(keyword, text.encode(errors="replace").decode())
    file = io.BytesIO()
    image = Image.frombytes("1", (frame.width, frame.height), world.rows().data, "raw", _PACKED)
    image.save(file, "PNG", pnginfo=texts)
    yield file.getvalue()
