"""Rules written in Python, against the built-in games that have the same rules."""

import itertools
import traceback

import pytest

import grundy


@grundy.HeapRules
def kayles(n):
    return [(a, n - k - a) for k in (1, 2) for a in range((n - k) // 2 + 1)]


def one_three_four(n):
    return (n - k for k in (1, 3, 4) if k <= n)


@grundy.HeapRules
def halve_and_flip(n):
    while n:
        n = -(n // 2)
        yield n


def wythoff(position):
    x, y = position
    for k in range(1, max(x, y) + 1):
        yield from ([a, b] for a, b in ((x - k, y), (x, y - k), (x - k, y - k)) if min(a, b) >= 0)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(("own", "name"), [(kayles, "kayles"), (one_three_four, "sub:1,3,4")])
def test_heap_rules(own, name, misere):
    for more in ({}, {"start": 3, "p_positions": True}, {"histogram": True}):
        ours, theirs = (grundy.values(game, 18, misere=misere, **more) for game in (own, name))
        assert ours.equals(theirs)
    rules = grundy.HeapRules(own)
    ours, theirs = (grundy.table(game, 3, 6, misere=misere, all=True) for game in (rules, name))
    assert ours.equals(theirs)


@pytest.mark.parametrize("misere", [False, True])
def test_position_rules(misere):
    assert grundy.grid(wythoff, 12, misere=misere).equals(grundy.grid("wythoff", 12, misere=misere))
    symmetric = grundy.Rules(wythoff, ordered=False)
    assert grundy.table(symmetric, 2, 20, misere=misere).equals(
        grundy.table("wythoff", 2, 20, misere=misere)
    )
    assert grundy.table(wythoff, 2, 5, count=True) == 5


def test_solving():
    assert grundy.solve(kayles, 5).winning_moves == [[2, 2]]
    assert grundy.solve(one_three_four, 4).winning_moves == [[0]]
    assert grundy.solve(halve_and_flip, [10, -10]).winning_moves == [[-5, -10]]
    assert grundy.table(halve_and_flip, 2, 9, min=-9).equals(
        grundy.table("halve-and-flip", 2, 9, min=-9)
    )
    answer = grundy.solve(wythoff, (2, 2), moves=1, explain=True)
    assert (answer.outcome, answer.grundy, answer.more_moves) == ("N", 1, True)
    assert "(1, 2) is P, with value 0" in answer.explanation
    words = grundy.solve(lambda word: [word[1:], word[2:]] if word else [], "nimb", misere=True)
    assert (words.outcome, words.grundy) == ("P", None)


def test_a_period_is_only_ever_conjectured():
    found = grundy.period(kayles, limit=400, out="a.csv", plot="a.svg")
    assert (found.status, found.preperiod, found.period, found.theorem) == (
        "conjectured",
        71,
        12,
        None,
    )
    assert "not proved" in repr(found)
    assert grundy.read("a.csv").select("game", "period").row(0) == ("kayles", 12)
    assert grundy.period(kayles, limit=60).status == "open"
    assert grundy.period(lambda n: range(n), limit=50).saltus == 1
    outcomes = grundy.period(lambda n: [n - k for k in (4, 6, 11, 14) if k <= n], of="outcome")
    assert (outcomes.preperiod, outcomes.period) == (12, 17)


def test_figures():
    assert "period 12 (conjectured, not proved)" in grundy.plot("sequence", kayles, to=300).svg()
    for kind, more in (("grid", {"size": 9}), ("graph", {"position": (2, 2)})):
        assert "My game" in grundy.plot(kind, grundy.Rules(wythoff, "My game"), **more).svg()


def test_play_may_be_very_long():
    assert grundy.solve(lambda n: [n - 1] if n else [], 200_001).grundy == 1


def test_an_exception_arrives_whole():
    fault = KeyError("mine")

    def faulty(n):
        raise fault

    for call in (
        grundy.period,
        lambda rules: grundy.plot("grid", rules),
        lambda rules: grundy.solve(rules, 3),
    ):
        with pytest.raises(KeyError) as raised:
            call(faulty)
        assert raised.value is fault
        assert "faulty" in [frame.name for frame in traceback.extract_tb(raised.tb)]


@pytest.mark.parametrize(
    ("rules", "kind", "cause"),
    [
        (lambda n: [(n + 1) % 3], ValueError, "cycle, so play need not end: 0 → 1 → 2 → 0"),
        (lambda n: [n - 1], ValueError, "past its budget"),
        (lambda n: itertools.count(), ValueError, "more than 1,000 options"),
        (lambda n: None, TypeError, "must give a list of options"),
        (lambda n: [n / 2], TypeError, "not a heap"),
        (grundy.Rules(wythoff), ValueError, "not played on heaps"),
    ],
)
def test_bad_rules_are_named(rules, kind, cause):
    with pytest.raises(kind, match=cause):
        grundy.values(rules, to=5, budget=1000)


@pytest.mark.parametrize("misere", [False, True])
def test_stop_iteration_is_an_exception_like_any_other(misere):
    def least_factor(n):
        return [n - next(d for d in range(2, n) if n % d == 0), n - 1] if n > 3 else range(n)

    rules = grundy.HeapRules(least_factor)
    for job in (
        lambda: grundy.values(rules, 12, misere=misere),
        lambda: grundy.period(rules, misere=misere),
        lambda: grundy.solve(rules, [3, 7], misere=misere),
        lambda: grundy.table(rules, 2, 7, misere=misere),
    ):
        with pytest.raises(StopIteration) as raised:
            job()
        assert traceback.extract_tb(raised.tb)[-1].name == "least_factor"


def test_each_winning_move_is_listed_once():
    kayles = grundy.HeapRules(lambda n: [(a, n - k - a) for k in (1, 2) for a in range(n - k + 1)])
    for heaps in ([1, 1, 1, 0], [5], [3, 3, 4]):
        own, known = (grundy.solve(game, heaps).winning_moves for game in (kayles, "kayles"))
        assert sorted(own) == sorted(known)


def test_arguments_that_would_be_misread_are_refused():
    for position, misere in [([1], "false"), ({3: 1}, False), (b"35", False)]:
        with pytest.raises(TypeError):
            grundy.solve("nim", position, misere=misere)
    with pytest.raises(ValueError, match="not exact"):
        grundy.solve("nim", [float(2**53 + 1)])
