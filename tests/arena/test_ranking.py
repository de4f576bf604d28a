import itertools
import random
from collections import Counter

import pytest

from boardgames.arena.entrants import Entrant
from boardgames.arena.ranking import rank
from boardgames.arena.ratings import Sprt, elo_of, score_of
from boardgames.arena.referee import GameId
from boardgames.arena.schedule import games_for_class, gauntlet, round_robin
from boardgames.arena.standings import Standing
from boardgames.play.players import PlayerSpec


def standing_of(a, b, wins, sprt=None, varied=True):
    standing = Standing(a, b, len(wins), sprt)
    for number, won in enumerate(wins, 1):
        game = GameId(a, b, number)
        standing.add(game, game.seat_of_a ^ (not won), (str(number) if varied else "",))
    return standing


def test_two_players_differ_by_the_elo_of_their_score():
    ratings = rank("ab", [standing_of("a", "b", [True, True, True, False] * 500)])
    assert ratings["a"].elo - ratings["b"].elo == pytest.approx(elo_of(0.75), abs=0.5)


@pytest.mark.parametrize(("players", "games"), [(20, 2), (5, 20)])
@pytest.mark.parametrize("alike", [False, True], ids=["games apart", "a pair ends alike"])
def test_intervals_hold_the_true_ratings_and_order_follows_points(players, games, alike):
    dice, held = random.Random(1), []
    for _ in range(400 // players):
        truth = {str(it): dice.gauss(0, 150) for it in range(players)}
        standings, points = [], Counter()
        for a, b in itertools.combinations(truth, 2):
            wins = [dice.random() < score_of(truth[a] - truth[b]) for _ in range(games)]
            wins = [wins[at // 2 * 2] for at in range(games)] if alike else wins
            standings.append(standing_of(a, b, wins))
            points.update({a: sum(wins), b: games - sum(wins)})
        ratings = rank(list(truth), standings)
        shift = sum(ratings[it].elo - truth[it] for it in truth) / players
        held += [ratings[it].low <= truth[it] + shift <= ratings[it].high for it in truth]
        for a, b in itertools.permutations(truth, 2):
            assert (ratings[a].elo > ratings[b].elo) == (points[a] > points[b])
    assert 0.92 <= sum(held) / len(held) <= 0.995


def test_games_that_repeat_score_but_are_no_evidence():
    once, repeated = (standing_of("a", "b", [True] * it, Sprt(), varied=False) for it in (2, 400))
    assert (repeated.wins, repeated.repeats, repeated.verdict) == (400, 199, None)
    assert repeated.rating.low < 0 and rank("ab", [repeated])["a"].low < 0
    assert once.rating.low < 0
    assert standing_of("a", "b", [True] * 400, Sprt()).verdict == "H1"


def test_a_class_meets_everyone_once_from_other_openings_each_time():
    students = [Entrant(str(it), PlayerSpec(agent="x.py")) for it in range(25)]
    pairings = round_robin(students)
    assert len({frozenset(it[:2]) for it in pairings}) == len(pairings) == 300
    for student in students:
        assert len({it.series for it in pairings if student.name in it[:2]}) == 24
    assert games_for_class(pairings) == 6
    levels = [Entrant(name, PlayerSpec(level=name)) for name in ("easy", "moderate")]
    assert {it[1:] for it in gauntlet(students + levels)} == {("easy", 0), ("moderate", 1)}
