"""Loops over single rows, compiled by Numba, behind functions on whole columns.

No other package imports Numba. With Arrow's own reader and tables, a run was slower than a plain
script. The loops are compiled on first use, and then cached.
"""
