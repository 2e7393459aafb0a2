"""Invent words, names and sentences."""

import tomllib
from pathlib import Path

LISTS = {
    name: items.replace("\n", "").split("|")
    for name, items in tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8")).items()
}


def pick(rng, name):
    return rng.choice(LISTS[name])


def several(rng, name, count):
    """Items that differ for as long as the list lasts."""
    items = rng.sample(LISTS[name], len(LISTS[name]))
    return [items[n % len(items)] for n in range(count)]


def weighted(rng, **weights):
    return rng.choices(list(weights), list(weights.values()))[0]


def phrase(rng, least, most):
    return " ".join(rng.choices(LISTS["prose"], k=rng.randint(least, most))).capitalize()


def paragraph(rng, sentences):
    return " ".join(
        f"{phrase(rng, 4, 14)} {pick(rng, rng.choice(['asides', 'prose']))} {phrase(rng, 2, 9).lower()}."
        for _ in range(sentences)
    )


def name(rng):
    return pick(rng, "place_starts") + pick(rng, "place_ends")


def place(rng):
    return pick(rng, "place_forms").format(name(rng))


def places(rng, count):
    return list(dict.fromkeys(place(rng) for _ in range(2 * count + 5)))[:count]


def person(rng):
    return f"{pick(rng, 'given_names')} {name(rng)}"


def subject(rng):
    return f"{pick(rng, 'topics')} {pick(rng, 'title_tails')}"
