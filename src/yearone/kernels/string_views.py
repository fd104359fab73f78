"""Text values as stretches of one buffer, which compiled loops read eight bytes at a time."""

from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from yearone.kernels.compiling import ONE, ZERO, compiled, inlined, read_only
from yearone.kernels.intrinsics import load_word, store_word
from yearone.support.arrays import Array, empty

WORD = np.uint64(8)
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads keys over the top bits.
_TOP_BYTE, _LONG = np.uint64(56), ONE << np.uint64(63)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class StringViews(NamedTuple):
    text: Array
    """The bytes that the values stand in, as `bytes_of` gives them."""
    starts: Array
    stops: Array

    @classmethod
    def of(cls, text: pa.StringArray) -> Self:
        """A null stands as an empty text."""
        text = text.fill_null("") if text.null_count else text
        _, offsets, content = text.buffers()
        bounds = np.frombuffer(offsets or bytes(4), np.uint32)[text.offset :][: len(text) + 1]
        return cls(bytes_of(content or b""), bounds[:-1], bounds[1:])

    def take(self, rows: Array) -> StringViews:
        return StringViews(self.text, self.starts[rows], self.stops[rows])

    def copied(self) -> pa.StringArray:
        offsets = empty(len(self.starts) + 1, np.uint32)
        text, starts, stops = self.frozen()
        _add_up(starts, stops, offsets)
        content = room_for(int(offsets[-1]))
        _copy(text, starts, stops, offsets, content)
        return _as_strings(offsets, content)

    def keys(self, places: Array) -> Array:
        """A key of two words for each value, stored at the position that `places` gives it.

        A value of under 16 bytes is its own key. A longer one's key is its hash and its row number.
        """
        keys = empty((len(places), 2), np.uint64)
        _fill_keys(*self.frozen(), places, keys)
        return keys

    def spelled(self, keys: Array) -> pa.StringArray:
        """The text of these keys, which `keys` gave."""
        offsets = empty(len(keys) + 1, np.uint32)
        content = room_for(_total_length(*self.frozen()[1:], keys))
        _spell(*self.frozen(), keys, offsets, content)
        return _as_strings(offsets, content)

    def frozen(self) -> StringViews:
        return StringViews(*map(read_only, self))


def fingerprints(text: pa.StringArray) -> Array:
    """A hash of each value. Equal values get equal numbers, on any machine."""
    prints = empty(len(text), np.uint64)
    _fill_fingerprints(*StringViews.of(text).frozen(), prints)
    return prints


def take_text(text: pa.StringArray, rows: Array) -> pa.StringArray:
    """What `text.take(rows)` gives for text without nulls, in less time."""
    return StringViews.of(text).take(rows).copied()


def bytes_of(content: pa.Buffer | bytes | memoryview) -> Array:
    """The bytes as an array, padded if they are fewer than a word."""
    padded = content if len(content) >= WORD else bytes(content) + bytes(int(WORD))
    return read_only(np.frombuffer(padded, np.uint8))


def room_for(size: int) -> Array:
    """Space for so many bytes, and two words more, since values are written a word at a time."""
    return empty(size + 2 * int(WORD), np.uint8)


def _as_strings(offsets: Array, content: Array) -> pa.StringArray:
    return pa.StringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, content)))


@inlined
def mixed(key: np.uint64) -> np.uint64:
    return (key ^ key >> np.uint64(29)) * GOLDEN_RATIO


@inlined
def fingerprint(head: np.uint64, tail: np.uint64) -> np.uint64:
    return mixed(mixed(head) ^ (tail if tail < _LONG else ZERO))


@inlined
def _first_bytes(text: Array, at: np.uint64, count: np.uint64) -> np.uint64:
    """So many bytes from `at` on, up to eight, as one word."""
    word: np.uint64 = word_at(text, at) & _LOW_BYTES[count]
    return word


@inlined
def are_equal_and_long(
    text: Array, starts: Array, stops: Array, tail: np.uint64, other_tail: np.uint64
) -> bool:
    if tail & other_tail < _LONG:
        return False
    at, stop = np.uint64(starts[tail - _LONG]), np.uint64(stops[tail - _LONG])
    twin, twin_stop = np.uint64(starts[other_tail - _LONG]), np.uint64(stops[other_tail - _LONG])
    if stop - at != twin_stop - twin:
        return False
    differences = word_at(text, stop - WORD) ^ word_at(text, twin_stop - WORD)
    while at + WORD < stop:
        differences |= word_at(text, at) ^ word_at(text, twin)
        at, twin = at + WORD, twin + WORD
    return not differences


@inlined
def word_at(text: Array, at: np.uint64) -> np.uint64:
    last = np.uint64(len(text)) - WORD
    if at <= last:
        return load_word(text.ctypes.data + at)
    # At the buffer's very end, the last word has the bytes higher up.
    return load_word(text.ctypes.data + last) >> (at - last) * WORD % np.uint64(64)


@inlined
def put_word(room: Array, at: np.uint64, word: np.uint64) -> None:
    """Write eight bytes into an array from `room_for`."""
    store_word(room.ctypes.data + at, word)


@inlined
def _key(text: Array, at: np.uint64, stop: np.uint64, row: int) -> tuple[np.uint64, np.uint64]:
    length = stop - at
    if length < WORD + WORD:
        first = min(length, WORD)
        tail = _first_bytes(text, at + WORD, length - first) | length << _TOP_BYTE
        return _first_bytes(text, at, first), tail
    sofar = length
    while at + WORD < stop:
        sofar, at = mixed(sofar ^ word_at(text, at)), at + WORD
    return mixed(sofar ^ word_at(text, stop - WORD)), np.uint64(row) | _LONG


@compiled
def _fill_fingerprints(text: Array, starts: Array, stops: Array, prints: Array) -> None:
    for row in range(len(prints)):
        prints[row] = fingerprint(*_key(text, np.uint64(starts[row]), np.uint64(stops[row]), row))


@compiled
def _fill_keys(text: Array, starts: Array, stops: Array, places: Array, keys: Array) -> None:
    for row in range(len(places)):
        place = places[row]
        head, tail = _key(text, np.uint64(starts[row]), np.uint64(stops[row]), row)
        keys[place, 0], keys[place, 1] = head, tail


@compiled
def _add_up(starts: Array, stops: Array, offsets: Array) -> None:
    offsets[0] = total = 0
    for row in range(len(starts)):
        total += np.int64(stops[row]) - starts[row]
        offsets[row + 1] = total


@inlined
def _copy_one(text: Array, at: np.uint64, stop: np.uint64, result: Array, to: np.uint64) -> None:
    while True:
        put_word(result, to, word_at(text, at))
        put_word(result, to + WORD, word_at(text, at + WORD))
        at, to = at + WORD + WORD, to + WORD + WORD
        if at >= stop:
            break


@compiled
def _copy(text: Array, starts: Array, stops: Array, offsets: Array, result: Array) -> None:
    for row in range(len(starts)):
        at, stop, to = np.uint64(starts[row]), np.uint64(stops[row]), np.uint64(offsets[row])
        _copy_one(text, at, stop, result, to)


@compiled
def _total_length(starts: Array, stops: Array, keys: Array) -> int:
    total = ZERO
    for tail in keys[:, 1]:
        is_short, row = tail < _LONG, tail - _LONG
        total += tail >> _TOP_BYTE if is_short else np.uint64(stops[row] - starts[row])
    return int(total)


@compiled
def _spell(
    text: Array, starts: Array, stops: Array, keys: Array, offsets: Array, result: Array
) -> None:
    offsets[0] = to = ZERO
    for number in range(len(keys)):
        head, tail = keys[number, 0], keys[number, 1]
        if tail < _LONG:
            put_word(result, to, head)
            put_word(result, to + WORD, tail)
            to += tail >> _TOP_BYTE
        else:
            at, stop = np.uint64(starts[tail - _LONG]), np.uint64(stops[tail - _LONG])
            _copy_one(text, at, stop, result, to)
            to += stop - at
        offsets[number + 1] = to
