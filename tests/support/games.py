"""Games made of whatever the console offers, pressed at random."""

from msgspec.structs import replace

from rinkside_core.books.shelf import book_of
from rinkside_core.calls import Go, Open
from rinkside_core.fold import fold

# The buttons that fit on one sheet of the console.
MAX_CHOICES = 12


def offered(game):
    menus = book_of(game).menus(game)
    stack = [
        menus.go,
        menus.pause,
        *menus.goal.values(),
        *menus.prompt,
        *menus.no_goal,
        *menus.more,
    ]
    stack += [choice for choices in menus.against.values() for choice in choices]
    calls = []
    while stack:
        if choice := stack.pop():
            stack += choice.choices
            calls += [choice.call] * bool(choice.call)
    return calls


def random_game(rng, rules, length, pace_s=12.0, endings=True):
    log, t = [Open(id="open", rules=rules, playoff=rng.random() < 0.3), Go(id="go", t=1)], 1.0
    for n in range(length):
        t = round(t + rng.expovariate(1 / pace_s), 3)
        game = fold(log, t)
        menus, calls = book_of(game).menus(game), offered(game)
        usual = [c.call for c in (menus.go, *menus.goal.values(), *menus.prompt) if c]
        call = rng.choice(usual if usual and rng.random() < 0.4 else calls)
        if endings or call.__struct_config__.tag not in ("forfeit", "abandon", "protest"):
            log.append(replace(call, t=t, id=f"c{n}"))
    return log
