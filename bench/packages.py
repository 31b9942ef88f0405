"""Prints the median seconds of a call on data frames. Arguments: command, folder, population, repeats."""

import statistics
import sys
import timeit

import pandas as pd

import unsample

command, folder, population, repeats = sys.argv[1:]
ties, sampled = pd.read_csv(f"{folder}/ties.csv"), pd.read_csv(f"{folder}/sampled.csv")


def call() -> None:
    getattr(unsample, command)(ties, sampled=sampled, population=int(population))


print(statistics.median(timeit.repeat(call, number=1, repeat=int(repeats))))
