"""The definitions and the step-by-step algorithms, on plain rooms. Nothing here imports the package."""

from itertools import combinations, pairwise


def extent(rooms):
    return max(room[2] for room in rooms), max(room[3] for room in rooms)


def mirrored(rooms, across=False, down=False):
    width, height = extent(rooms.values())
    return {
        name: (
            *((width - x1,) if across else (x0,)),
            height - y1 if down else y0,
            width - x0 if across else x1,
            height - y0 if down else y1,
        )
        for name, (x0, y0, x1, y1) in rooms.items()
    }


def delete_top_left(rooms):
    """`rooms` maps names to boxes that fill a rectangle from the origin. Return the name and what is left."""
    name = next(name for name, room in rooms.items() if room[:2] == (0, 0))
    _, _, x, y = rooms[name]
    rest = {other: room for other, room in rooms.items() if other != name}
    if any((x1, y0) == (x, y) for _, y0, x1, _ in rest.values()):
        return name, {k: (x0, 0 if y0 == y and x1 <= x else y0, x1, y1) for k, (x0, y0, x1, y1) in rest.items()}
    return name, {k: (0 if x0 == x and y1 <= y else x0, y0, x1, y1) for k, (x0, y0, x1, y1) in rest.items()}


def deletion_order(rooms):
    order = []
    while rooms:
        name, rooms = delete_top_left(rooms)
        order.append(name)
    return order


def labels(rooms):
    order = deletion_order(dict(enumerate(rooms)))
    return [order.index(at) + 1 for at in range(len(rooms))]


def algorithm_1(rooms):
    return tuple(deletion_order(mirrored(dict(zip(labels(rooms), rooms, strict=True)), down=True))) if rooms else ()


def algorithm_2_steps(perm):
    n = len(perm)
    rooms = {perm[0]: [0, 0, n, n]}
    yield {label: tuple(room) for label, room in rooms.items()}
    for i in range(2, n + 1):
        v, u = perm[i - 1], perm[i - 2]
        if v < u:
            new, rooms[u][1] = [rooms[u][0], 0, n, n - i + 1], n - i + 1
            while new[0] > 0 and (w := next(k for k, r in rooms.items() if r[1] == 0 and r[2] == new[0])) > v:
                new[0], rooms[w][1] = rooms[w][0], n - i + 1
        else:
            new, rooms[u][2] = [i - 1, 0, n, rooms[u][3]], i - 1
            while new[3] < n and (w := next(k for k, r in rooms.items() if r[2] == n and r[1] == new[3])) < v:
                new[3], rooms[w][2] = rooms[w][3], i - 1
        rooms[v] = new
        yield {label: tuple(room) for label, room in rooms.items()}


def algorithm_2(perm):
    *_, rooms = algorithm_2_steps(perm)
    return tuple(rooms[label] for label in sorted(rooms))


def weak_map(perm):
    n, pos = len(perm), {value: at for at, value in enumerate(perm)}
    return tuple(
        (
            max((k for k in range(1, j) if pos[k] < pos[j]), default=0),
            max((k for k in range(1, j) if pos[k] > pos[j]), default=0),
            min((k for k in range(j + 1, n + 1) if pos[k] > pos[j]), default=n + 1) - 1,
            min((k for k in range(j + 1, n + 1) if pos[k] < pos[j]), default=n + 1) - 1,
        )
        for j in range(1, n + 1)
    )


def strong_map(perm):
    n, names = len(perm), weak_map(perm)
    xs, ys, done = [0, n], [0, n], {0, n + 1}
    for j in perm:
        start, end = max(k for k in done if k < j), min(k for k in done if k > j)
        while end + 1 in done:
            end += 1
        while start - 1 in done:
            start -= 1
        if j + 1 not in done:
            xs.insert(xs.index(min(end, n)), j)
        if j - 1 not in done:
            ys.insert(ys.index(max(start - 1, 0)) + 1, j - 1)
        done.add(j)
    return tuple((xs.index(x0), ys.index(y0), xs.index(x1), ys.index(y1)) for x0, y0, x1, y1 in names)


def touching(rooms, names):
    """Strong equivalence keeps this: who touches whom on the left, and from above."""
    return {
        (orientation, i, j)
        for i, a in zip(names, rooms, strict=True)
        for j, b in zip(names, rooms, strict=True)
        for axis, orientation in enumerate(("vertical", "horizontal"))
        if a[axis + 2] == b[axis] and max(a[1 - axis], b[1 - axis]) < min(a[3 - axis], b[3 - axis])
    }


def wall_sides(rooms, names):
    """Weak equivalence keeps this: for each inner wall, the rooms on its two sides."""
    walls = []
    for orientation, i, j in touching(rooms, names):
        joined = [wall for wall in walls if wall[0] == orientation and (i in wall[1] or j in wall[2])]
        walls = [wall for wall in walls if wall not in joined]
        walls.append(
            (orientation, frozenset({i}.union(*(w[1] for w in joined))), frozenset({j}.union(*(w[2] for w in joined))))
        )
    return set(walls)


def transposed(rooms):
    return [(y0, x0, y1, x1) for x0, y0, x1, y1 in rooms]


def vertical_insertions(rooms):
    """Map each edge in the left side of a bottom room to the drawing with a room inserted there."""
    width, height = extent(rooms)
    results = {}
    for x, top, _, bottom in rooms:
        stops = sorted({y for r in rooms if x in (r[0], r[2]) for y in (r[1], r[3]) if top <= y})
        for upper, lower in pairwise(stops) if bottom == height else ():
            moved = [
                (x0, y0 + height * (x1 <= x and y0 > upper), x1, y1 + height * (x1 <= x and y1 > upper))
                for x0, y0, x1, y1 in rooms
            ]
            results[x, upper, x, lower] = [*moved, (x, height, width, 2 * height)]
    return results


def insertions(rooms):
    sideways = vertical_insertions(transposed(rooms))
    return vertical_insertions(rooms) | {
        transposed([edge])[0]: transposed(drawing) for edge, drawing in sideways.items()
    }


def cuts(rooms):
    for axis in (0, 1):
        for at in {room[axis] for room in rooms}:
            parts = [r for r in rooms if r[axis + 2] <= at], [r for r in rooms if r[axis] >= at]
            if all(parts) and len(parts[0]) + len(parts[1]) == len(rooms):
                yield parts


def is_slicing(rooms):
    return len(rooms) == 1 or any(all(map(is_slicing, parts)) for parts in cuts(rooms))


def is_peelable(rooms):
    return len(rooms) == 1 or any(min(map(len, parts)) == 1 and all(map(is_peelable, parts)) for parts in cuts(rooms))


def is_generic_tiling(rooms):
    xs, ys = ([room[i] for room in rooms for i in (axis, axis + 2)] for axis in (0, 1))
    corners = [(x, y) for x0, y0, x1, y1 in rooms for x in (x0, x1) for y in (y0, y1)]
    return (
        all(x0 < x1 and y0 < y1 for x0, y0, x1, y1 in rooms)
        and sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in rooms) == (max(xs) - min(xs)) * (max(ys) - min(ys))
        and not any(all(max(a[i], b[i]) < min(a[i + 2], b[i + 2]) for i in (0, 1)) for a, b in combinations(rooms, 2))
        and max(map(corners.count, corners)) < 4
    )


def search_tree(values):
    """Return (root, left, right) after inserting the values in turn."""
    left, right = dict.fromkeys(sorted(values), 0), dict.fromkeys(sorted(values), 0)
    for value in values[1:]:
        node = values[0]
        while (side := left if value < node else right)[node]:
            node = side[node]
        side[node] = value
    return values[0], tuple(left.values()), tuple(right.values())
