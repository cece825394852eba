"""Rules written in Python, against the built-in games that have the same rules."""

import itertools
import math
import os
import signal
import threading
import traceback
import types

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


def rows_of_pins(row):
    """Kayles on a word: take one or two letters."""
    cuts = [(at, at + k) for k in (1, 2) for at in range(len(row) - k + 1)]
    return [grundy.Sum([row[:start], row[end:]]) for start, end in cuts]


@pytest.mark.parametrize("misere", [False, True])
def test_a_position_splits_into_parts_of_any_kind(misere):
    for pins in range(12):
        ours = grundy.solve(rows_of_pins, "x" * pins, misere=misere)
        theirs = grundy.solve("kayles", pins, misere=misere)
        assert (ours.outcome, ours.grundy) == (theirs.outcome, theirs.grundy)
        assert len(ours.winning_moves) == len(theirs.winning_moves)
    answer = grundy.solve(rows_of_pins, "abcde")
    assert list(map(repr, answer.winning_moves)) == ["Sum(['ab', 'de'])"]
    assert "to ab + de" in repr(answer)
    assert grundy.solve(rows_of_pins, answer.winning_moves[0]).outcome == "P"


@pytest.mark.parametrize("misere", [False, True])
def test_own_rules_add_to_each_other_and_to_named_games(misere):
    for heap, pair, nim in itertools.product(range(5), [(1, 2), (3, 2)], range(4)):
        ours, theirs = (
            grundy.solve([(first, heap), ("nim", nim), (second, pair)], misere=misere)
            for first, second in [
                (kayles, grundy.Rules(wythoff, ordered=False)),
                ("kayles", "wythoff"),
            ]
        )
        assert (ours.position, ours.outcome) == (theirs.position, theirs.outcome)
        assert ours.grundy == theirs.grundy
        assert {(max(a), *b, *sorted(c)) for a, b, c in ours.winning_moves} == {
            (max(a), *b, *sorted(c)) for a, b, c in theirs.winning_moves
        }
    assert grundy.solve([(kayles, 7), (kayles, 7)]).outcome == "P"


def test_a_sweep_of_own_rules():
    def take(most, least):
        return lambda n: range(max(n - most, 0), n - least + 1)

    scope = {"let": {"least": "1..3", "most": "least..5"}, "where": "most != 4", "limit": 200}
    ours, theirs = (grundy.sweep(family, **scope) for family in (take, "sub:least..most"))
    assert ours.drop("game", "status").equals(theirs.drop("game", "status"))
    assert set(ours["status"]) == {"conjectured"}
    assert ours["game"][1] == "own rules (least=1, most=2)"
    with pytest.raises(ZeroDivisionError):
        grundy.sweep(lambda k: lambda n: [n // (k - 3)][:0], let={"k": "2..9"})
    with pytest.raises(ValueError, match="checkpoint= cannot be used with own rules"):
        grundy.sweep(take, checkpoint="a", **scope)


def test_heaps_may_be_negative_far_or_huge():
    signed = grundy.values(halve_and_flip, start=-3, to=3)
    assert (
        signed.rows()
        == grundy.table("halve-and-flip", 1, 3, min=-3, all=True).drop("outcome").rows()
    )
    halve = grundy.HeapRules(lambda n: [n // 2] if n > 1 else range(1 // n - 1))
    assert grundy.values(halve, start=2**60 - 1, to=2**60)["grundy"].to_list() == [1, 0]
    assert grundy.solve(halve, 2**201).winning_moves == [[2**200]]
    with pytest.raises(ValueError, match="2\\^63"):
        grundy.table(halve, 1, 2**64 + 1, min=2**64, count=True)


def test_the_budget_leaves_out_the_positions_that_are_asked_for():
    assert grundy.values(lambda n: range(n), to=500, budget=500)["grundy"][-1] == 500
    assert grundy.grid(wythoff, 30, budget=100).equals(grundy.grid("wythoff", 30))


def test_a_table_of_own_rules_is_not_taken_for_the_game_of_that_name():
    for table in (grundy.values(kayles, 9), grundy.values(kayles, 9, start=2)):
        with pytest.raises(ValueError, match="of own rules"):
            grundy.verify(table)
        assert grundy.verify(table, game="kayles").mismatches == 0
    assert grundy.period(kayles, misere=True, limit=12).of == "outcome"


@pytest.mark.parametrize(("remember", "again"), [(True, [4, 5]), (False, [0, 1, 2, 3, 4, 5])])
def test_values_are_kept_between_calls_only_if_asked(remember, again):
    asked = []

    def noisy(n):
        asked.append(n)
        return range(n - math.isqrt(n), n)

    rules = grundy.HeapRules(noisy, remember=remember)
    grundy.values(rules, 3)
    asked.clear()
    assert grundy.values(rules, 5)["grundy"].to_list() == [0, 1, 0, 1, 2, 0]
    assert asked == again


def test_what_is_remembered_serves_both_plays_and_only_its_own_object():
    rules = grundy.Rules(wythoff, remember=True)
    for misere in (False, True, False):
        assert grundy.grid(rules, 9, misere=misere).equals(grundy.grid("wythoff", 9, misere=misere))
        assert grundy.solve(rules, (0, 1), misere=misere).outcome == "NP"[misere]
    moves = [1]

    def take(n):
        return [n - k for k in moves if k <= n]

    first = grundy.HeapRules(take, remember=True)
    assert grundy.solve(first, 2).grundy == 0
    moves.append(2)
    for fresh in (take, grundy.HeapRules(take, remember=True)):
        assert grundy.solve(fresh, 2).grundy == 2


# Each source defines `rules`, which take 1 from a heap until the change lets them take 2 as well.
CHANGES = [
    ("k = 1\ndef rules(n): return take(n, k)", "k = 2"),
    ("a = b = []\ndef rules(n): return take(n, 2 - (a is b))", "b = []"),
    ("ks = [1]\ndef rules(n): return [n - k for k in ks if k <= n]", "ks.append(2)"),
    ("d = {'k': [1]}\ndef rules(n): return take(n, d['k'][0])", "d['k'][0] = 2"),
    ("def rules(n, k=1): return take(n, k)", "rules.__defaults__ = (2,)"),
    ("def rules(n, *, k=1): return take(n, k)", "rules.__kwdefaults__['k'] = 2"),
    ("def rules(n): return take(n, rules.k)\nrules.k = 1", "rules.k = 2"),
    ("rules = (lambda k: lambda n: take(n, k))(1)", "rules.__closure__[0].cell_contents = 2"),
    ("k = 1\ndef most(): return k\ndef rules(n): return take(n, most())", "k = 2"),
    ("def most(): return 1\ndef rules(n): return take(n, most())", "def most(): return 2"),
    ("def rules(n): return take(n, 1)", "rules.__code__ = (lambda n: take(n, 2)).__code__"),
    ("class C: k = 1\ndef rules(n): return take(n, C.k)", "C.k = 2"),
    ("module.k = 1\ndef rules(n): return take(n, module.k)", "module.k = 2"),
    ("module.k = 1\ndef rules(n): return take(n, (0 or module).k)", "module.k = 2"),
    ("k = 1\ndef rules(n): return take(n, globals()['k'])", "k = 2"),
    ("k = 1\ndef rules(n): return take(n, take.__globals__['k'])", "k = 2"),
    ("def rules(n): import os; return take(n, 1 + len(os.listdir()))", "os.mkdir('a')"),
]


@pytest.mark.parametrize(("source", "change"), CHANGES)
def test_changed_rules_are_never_answered_from_the_memo(source, change):
    scope = {"module": types.ModuleType("settings"), "os": os}
    exec("def take(n, most): return range(max(n - most, 0), n)\n" + source, scope)
    assert grundy.values(scope["rules"], 3)["grundy"].to_list() == [0, 1, 0, 1]
    exec(change, scope)
    assert grundy.values(scope["rules"], 3)["grundy"].to_list() == [0, 1, 2, 0]


def test_positions_with_methods_keep_no_memo():
    class Heap(int):
        most = 1

        def options(self):
            return map(Heap, range(max(self - self.most, 0), self))

    rules = grundy.Rules(lambda heap: heap.options())
    assert grundy.solve(rules, Heap(5)).grundy == 1
    Heap.most = 2
    assert grundy.solve(rules, Heap(5)).grundy == 2


def test_rules_run_on_the_callers_thread_and_may_call_the_engine():
    def rules(n):
        assert threading.current_thread() is threading.main_thread()
        return range(grundy.solve(kayles, n).grundy)[:n] if grundy.solve("nim", n).grundy else []

    assert grundy.table(grundy.HeapRules(rules), 2, 3).rows() == [(n, n) for n in range(4)]


@pytest.mark.parametrize("misere", [False, True])
def test_ctrl_c_stops_a_function_that_hangs(misere):
    def hangs(n):
        signal.raise_signal(signal.SIGINT)
        while True:
            pass

    with pytest.raises(KeyboardInterrupt):
        grundy.values(hangs, 5, misere=misere)
