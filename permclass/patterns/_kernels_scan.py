"""Containment of a vincular pattern of size 3 or 4, in linear or quadratic time.

Call the entries a, b, c, d from left to right (b and c are one entry at size 3), and say a < d. Given b and
c, the best a is the least value on their left above a known floor, and the best d is the greatest on their
right below a known ceiling. Both are looked up.
"""

from permclass._runtime.arguments import Array
from permclass._runtime.kernel import kernel

# The shape of the pattern: its four values, then whether each of its five columns is shaded.
A, B, C, D, STARTS, AB_ADJACENT, BC_ADJACENT, CD_ADJACENT, ENDS = range(9)


@kernel
def survivor(links: Array, value: int) -> int:
    """Follow the links that skip deleted values, and halve the path."""
    while links[value] != value:
        links[value] = links[links[value]]
        value = links[value]
    return value


@kernel
def next_below_on_right(text: Array, links: Array, result: Array) -> None:
    """For each entry find the greatest smaller value on its right, or 0. ``links`` starts as the identity."""
    for position in range(len(text)):
        value = text[position]
        links[value] = value - 1
        result[position] = survivor(links, value - 1)


@kernel
def scan(
    text: Array, shape: Array, below: Array, peak: Array, links: Array, start: int, stop: int, found: Array
) -> bool:
    """Try b at the positions ``start..stop`` from the right, and write the values of an occurrence.

    ``below`` is from :func:`next_below_on_right`; ``peak[i]`` is the greatest value from position i on;
    ``links`` starts as the identity and is kept between calls.
    """
    size = len(text)
    single = shape[B] == shape[C]
    rising = shape[B] < shape[C]
    a_over_b, a_over_c = shape[A] > shape[B], shape[A] > shape[C]
    d_over_b, d_over_c = shape[D] > shape[B], shape[D] > shape[C]
    b_caps_d = not d_over_b and (d_over_c or rising)
    a_is_fixed, d_is_fixed = shape[STARTS] or shape[AB_ADJACENT], shape[ENDS] or shape[CD_ADJACENT]
    for i in range(size - 1 - start, size - 1 - stop, -1):
        b = text[i]
        links[b] = b + 1
        if i == 0 or (shape[STARTS] and shape[AB_ADJACENT] and i != 1):
            continue
        first = i if single else i + 1
        last = min(first, size - 2) if single or shape[BC_ADJACENT] else size - 2
        if shape[ENDS] and shape[CD_ADJACENT]:
            first = max(first, size - 2)
        under_b = below[i] if last < size - 2 else 0
        for j in range(last, first - 1, -1):
            c, after = text[j], text[j + 1]
            under_b = max(under_b, after if after < b else 0)
            if not single and (b < c) != rising:
                continue
            if d_is_fixed:
                d = text[size - 1] if shape[ENDS] else after
            elif b_caps_d:
                d = under_b
            else:
                d = peak[j + 1] if d_over_c else below[j]
            if (d > b) != d_over_b or (d > c) != d_over_c or d == c:
                continue
            if a_is_fixed:
                a = text[0] if shape[STARTS] else text[i - 1]
            else:
                a = survivor(links, max(b if a_over_b else 0, c if a_over_c else 0) + 1)
            if a < d and (a > b) == a_over_b and (a > c) == a_over_c:
                found[0], found[1], found[2], found[3] = a, b, c, d
                return True
    return False
