"""Draws random moves as playouts do, compiled or in Python."""

from boardgames.compiler.primitives import mix, scratch_words
from boardgames.search.mcts.move_sample import Sample
from boardgames.search.mcts.nest_table import NEST_TABLE_WORDS


def new_nest_table():
    table = scratch_words(NEST_TABLE_WORDS)
    for index in range(NEST_TABLE_WORDS):
        table[index] = 0
    return table


def draws(state, seed, size, rounds):
    table, moves = new_nest_table(), []
    for number in range(rounds):
        moves += Sample(table, mix(mix(seed) ^ number), size, 0).chosen(state, None)[0]
    return moves
