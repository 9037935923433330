"""Run many soups and count the objects that they leave. `running` is the way in.

soups          where soups come from: a seed, or the user's file
batches        some soups run in one process, giving a tally
tally          counts that add up in any order
checkpoints    a tally so far, on disk
lifespans      how long the longest-lived soups lived
findings       a finished census; `result` is its public face, `files` and `tables` write it
records        checked JSON, for results and checkpoints
sources        which soups a census has counted, and whether two overlap
"""
