"""Work on a Dask cluster. Nothing here imports Dask or Zarr until it is used.

connection    reach a scheduler, and turn its failures into messages
workers       whoever runs batches of soups or chunks: this process, its children, or a cluster
boards        advance a chunked array, in rounds; `chunks` is what a worker does in one
stores        boards as Zarr stores
"""
