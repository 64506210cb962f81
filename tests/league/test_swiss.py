"""A Šprtec tournament's order, draws and referees."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rinkside_core.books.season_shelf import SEASON_RULES
from rinkside_core.books.sprtec.order import COLUMNS, OWN_GAME
from rinkside_core.league import standings
from rinkside_core.league.groups import across, group_of, group_round
from rinkside_core.league.model import Player, Record, Result, Season
from rinkside_core.league.referees import appoint, sittings, tie_to
from rinkside_core.league.swiss import meetings, swiss_round
from rinkside_core.league.tiebreaks import POINTS, STILL_TIED

A, B, C, D, E, F = range(1, 7)
THEIRS, GOALS, FURTHER = COLUMNS
SEASON = Season(1, "Cup", "sprtec", SEASON_RULES["sprtec"].settings)
PLAYERS = {n: Player(n, f"Coach {n:03}") for n in range(1, 41)}


def order(games, entered=()):
    results = [each if isinstance(each, Result) else Result(*each) for each in games]
    return standings.places(Record(SEASON, PLAYERS, results, {}, set(), []), entered)


def steps(*games):
    return [(each.player, each.rank, each.decided_by) for each in order(games)]


def test_two_who_are_level_are_split_by_their_own_game_first():
    games = [(A, B, 1, 0), (C, A, 1, 0), (B, D, 9, 0), (C, D, 1, 0)]
    assert steps(*games) == [(C, 1, POINTS), (A, 2, OWN_GAME), (B, 3, OWN_GAME), (D, 4, POINTS)]


def test_three_who_are_level_are_not():
    assert steps((A, B, 1, 0), (B, C, 3, 0), (C, A, 2, 0)) == [
        (B, 1, GOALS),
        (C, 2, GOALS),
        (A, 3, GOALS),
    ]


def test_opponents_points_come_before_goals():
    games = [(A, C, 1, 0), (B, D, 5, 0), (C, E, 0, 0)]
    assert steps(*games)[:2] == [(A, 1, THEIRS), (B, 2, THEIRS)]


def test_goals_past_five_do_not_count_and_a_dead_heat_shares_its_rank():
    assert steps((A, C, 5, 1), (B, D, 9, 0)) == [
        (A, 1, STILL_TIED),
        (B, 1, STILL_TIED),
        (C, 3, GOALS),
        (D, 4, GOALS),
    ]


def test_opponents_opponents_points_come_last():
    games = [(A, C, 1, 0), (B, D, 1, 0), (E, C, 1, 0), (E, F, 1, 0)]
    assert [each for each in steps(*games) if each[0] in (A, B)] == [
        (A, 2, FURTHER),
        (B, 3, FURTHER),
    ]


def test_a_bye_and_a_forfeit_are_five_nil_and_a_knockout_is_left_out():
    games = [
        Result(A, None, 0, 0),
        Result(B, C, 3, 1, ending="forfeit", forfeited_by="home"),
        Result(D, E, 2, 2, ending="double_forfeit"),
        Result(D, A, 4, 0, stage="playoff"),
    ]
    found = {each.player: (each.points, each.columns[GOALS]) for each in order(games)}
    assert found == {A: (3, 5), C: (3, 5), B: (0, 0), D: (0, 0), E: (0, 0)}


@given(st.lists(st.tuples(*[st.integers(1, 6)] * 2, *[st.integers(0, 7)] * 2)), st.randoms())
def test_the_order_of_the_games_does_not_matter(games, random):
    games = [each for each in games if each[0] != each[1]]
    assert order(games) == order(random.sample(games, len(games)))


def rounds(coaches, count, lot, leaving=0.0):
    """Each round's table, earlier games and draw."""
    games, here = [], list(range(1, coaches + 1))
    for _ in range(count):
        if len(here) > 2 and lot.random() < leaving:
            here.remove(lot.choice(here))
        places = [each for each in order(games, here) if each.player in here]
        draw = swiss_round(places, games, lot)
        yield places, list(games), draw
        games += [Result(*pair, lot.randrange(4), lot.randrange(4)) for pair in draw.pairs]
        games += [Result(draw.bye, None, 5, 0)] if draw.bye else []


def every_pairing(players):
    if not players:
        yield []
    for other in players[1:]:
        rest = [each for each in players[1:] if each != other]
        yield from ([(players[0], other), *more] for more in every_pairing(rest))


def cost(pairs, places, games):
    met, by_id = meetings(games), {each.player: each for each in places}
    played = [pair for pair in pairs if None not in pair]
    resting = [each for pair in pairs if None in pair for each in pair if each]
    return (
        sum(game.away is None and game.home in resting for game in games),
        sum(met[frozenset(pair)] for pair in played),
        -sum(by_id[each].rank for each in resting),
        sum((by_id[a].points - by_id[b].points) ** 2 for a, b in played),
    )


@settings(max_examples=60)
@given(st.integers(2, 10), st.integers(0, 9999))
def test_no_other_draw_is_better(coaches, seed):
    for places, games, draw in rounds(coaches, min(coaches + 1, 8), Random(seed), leaving=0.15):
        seats = [each.player for each in places] + [None] * (len(places) % 2)
        drawn = draw.pairs + [(draw.bye, None)] * (len(places) % 2)
        found = cost(drawn, places, games)
        assert found[:3] == min(cost(each, places, games)[:3] for each in every_pairing(seats))
        # Of several who share the lowest rank, the lot picks one for the bye.
        rest = [each for each in seats if each not in (None, draw.bye)]
        best = min(cost(each, places, games) for each in every_pairing(rest))
        assert (found[1], found[3]) == (best[1], best[3])


@pytest.mark.parametrize("coaches", range(2, 41))
def test_everyone_plays_once_a_round_with_no_rematch_and_no_second_bye(coaches):
    # Dirac's theorem: until half the field has been met, a draw without a rematch exists.
    draws = [draw for *_, draw in rounds(coaches, min(coaches // 2, 7), Random(coaches))]
    for draw in draws:
        seated = [each for pair in draw.pairs for each in pair] + [draw.bye] * (coaches % 2)
        assert sorted(seated) == list(range(1, coaches + 1))
    met = Counter(frozenset(pair) for draw in draws for pair in [*draw.pairs, [draw.bye]])
    assert {count for pair, count in met.items() if None not in pair} == {1}


def test_a_late_entry_does_not_get_the_bye():
    games = [Result(A, B, 1, 0), Result(C, D, 1, 0)]
    byes = {swiss_round(order(games, [E]), games, Random(seed)).bye for seed in range(20)}
    assert byes == {B, D}


@pytest.mark.parametrize("size", range(2, 16))
def test_a_group_meets_once_in_the_fewest_rounds(size):
    members, games, count = list(range(1, size + 1)), [], 0
    while pairs := group_round(members, games):
        assert len({each for pair in pairs for each in pair}) == size // 2 * 2
        games, count = games + [Result(*pair, 0, 0) for pair in pairs], count + 1
    assert meetings(games) == Counter(map(frozenset, combinations(members, 2)))
    assert count == size - 1 + size % 2
    assert (A, B) in [(each.home, each.away) for each in games[-(size // 2) :]]


def test_seeds_snake_through_the_groups_and_winners_come_first():
    assert "".join(group_of(seed, 3) for seed in range(8)) == "ABCCBAAB"
    first = [Result(A, B, 1, 0), Result(A, C, 1, 1), Result(B, C, 2, 0)]
    second = [Result(D, E, 1, 0)]
    assert across([order(first), order(second)], first + second) == [D, A, B, E, C]


@given(st.integers(1, 40), st.integers(1, 20))
def test_sittings_are_as_few_and_as_even_as_can_be(games, tables):
    seats = sittings(games, tables)
    sizes = Counter(sitting for sitting, _ in seats).values()
    assert len(set(seats)) == games
    assert (len(sizes) - 1) * tables < games
    assert max(sizes) <= min(tables, min(sizes) + 1)


PEOPLE = st.tuples(
    st.sampled_from(["", "Brno", "brno ", "Most"]), st.sampled_from(["", "", "Novák"])
)


@given(st.lists(PEOPLE, min_size=6, max_size=10), st.lists(st.integers(0, 3), min_size=10))
def test_as_many_games_as_can_be_get_the_least_used_neutral_referee(people, counts):
    everyone = [Player(n, f"{n}", False, *each) for n, each in enumerate(people)]
    games, free = list(zip(everyone[:3], everyone[3:6], strict=True)), everyone[6:]

    def worth(chosen):
        pairs = [each for each in zip(chosen, games, strict=True) if each[0] is not None]
        if any(tie_to(everyone[n], *coaches) for n, coaches in pairs):
            return -1, 0
        return len(pairs), -sum(counts[n] for n, _ in pairs)

    choices = list(permutations([*(each.id for each in free), None, None, None], 3))
    chosen = tuple(appoint(games, free, Counter(dict(enumerate(counts)))))
    assert chosen in choices
    assert worth(chosen) == max(map(worth, choices))


def test_a_club_or_a_family_bars_a_referee_and_having_none_does_not():  # Šprtec 16.1
    jan, eva = Player(1, "Jan", club="Brno"), Player(2, "Eva", family="Malá")
    assert tie_to(Player(3, "Ota", club=" BRNO"), jan, eva) == "a clubmate of Jan"
    assert tie_to(Player(3, "Ota", family="Malá"), jan, eva) == "a relative of Eva"
    assert tie_to(Player(3, "Ota"), jan, eva) is None
