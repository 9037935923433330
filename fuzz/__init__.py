"""Coverage-guided fuzzing of every parser: `python -m fuzz --help`.

`targets/` says what is fed to each parser and what must then hold. It needs no Atheris, and the
tests drive it with Hypothesis. `worker` runs one target under Atheris, `campaign` keeps workers
going until each target has had its CPU time, and `ledger` is the folder that remembers it all.
"""
