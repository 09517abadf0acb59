"""TI floppy disks: the file system in a sector image or an HFE image."""

from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tigen.errors import TigenError
from tigen.media import hfe
from tigen.media.forms import GEOMETRIES, Geometry
from tigen.media.headers import DESCRIPTOR, pack_descriptor, unpack_descriptor
from tigen.media.names import NAME_LENGTH, is_legal, pack_name, require_legal, unpack_name
from tigen.media.tifile import SECTOR, TIFile, pad

MAX_FILES = 127

_USUAL_TRACKS = 40
# Name, sectors, sectors a track, "DSK", protection, tracks a side, sides, density.
_VOLUME = struct.Struct(">10sHB3scBBB")
_BITMAP = 0x38
_BITMAP_BITS = (SECTOR - _BITMAP) * 8
_INDEX = 1
_FIRST_DESCRIPTOR = 2
_FIRST_DATA = 34
_MAX_CLUSTERS = 76
_PC99_SIZES = (260_240, 549_760)


class DiskFull(TigenError):
    """There is no room for a file, in the sectors or in the index."""


class Entry(NamedTuple):
    """A file of the index. If `damage` says what is wrong with it, `sectors` are those that could be traced."""

    descriptor: int
    header: TIFile  # without its sectors
    sectors: tuple[int, ...] = ()
    damage: str | None = None

    @property
    def name(self) -> str:
        return self.header.name


def is_disk(data: bytes) -> bool:
    """Whether it is a sector image or an HFE image."""
    return hfe.is_hfe(data) or _is_sector_image(data)


def _is_sector_image(data: bytes) -> bool:
    # A text may have "DSK" there too, but not after so small a count of sectors a track.
    return data[13:16] == b"DSK" and (data[10] < 0x20 and b"\0" in data[:_BITMAP])


def is_track_dump(data: bytes) -> bool:
    return len(data) in _PC99_SIZES and not is_disk(data)


class Disk:
    """An image in memory. A change that fails leaves it as it was."""

    def __init__(self, data: bytes) -> None:
        self.is_hfe = hfe.is_hfe(data)  # and so it is written back
        self._unreadable: set[int] = set()
        self._has_stray_sectors = False
        if self.is_hfe:
            data = self._from_tracks(hfe.read_sectors(data))
        elif is_track_dump(data):
            raise TigenError(
                "this is a PC99 track dump, and tigen reads only sector images and HFE images",
                hint="Convert it to a V9T9 sector image first, for example with MAME's floptool.",
            )
        if not _is_sector_image(data):
            raise TigenError('this is not a TI disk image: its first sector lacks the mark "DSK"')
        if len(data) < 2 * SECTOR:
            raise TigenError("the disk image is cut short before the end of its index")
        self._data = bytearray(data)
        name, total, *_ = _VOLUME.unpack_from(data)
        self.name = unpack_name(name)
        self.total: int = total
        if self.total <= _FIRST_DESCRIPTOR:
            raise TigenError(f"the disk image is damaged: it claims to have {self.total} sectors")
        self._present = min(self.total, len(data) // SECTOR)
        # On a disk with more sectors than the bitmap has bits, one bit stands for several.
        self._unit: int = 1 << ((self.total - 1) // _BITMAP_BITS).bit_length()

        # Twelve bits cannot count the sectors of the biggest disks, so there a cluster's start counts units.
        self._cluster_unit = self._unit if self._unit > 2 else 1

    def _from_tracks(self, sectors: dict[hfe.Address, bytes]) -> bytes:
        """The sector image, with zeros for the sectors that cannot be read."""
        if not sectors:
            raise TigenError("this HFE image is blank or not of a TI disk: it has no sectors of 256 bytes")
        if not all(hfe.Address(0, 0, sector) in sectors for sector in (0, _INDEX)):
            raise TigenError("this HFE image is damaged or not of a TI disk: sector 0 or 1 cannot be read")
        first = sectors[hfe.Address(0, 0, 0)]
        if not _is_sector_image(first):
            return first
        addresses = hfe.addresses(_geometry(first))
        self._unreadable = {number for number, address in enumerate(addresses) if address not in sectors}
        self._has_stray_sectors = any(len(set(sectors[address])) > 1 for address in sectors.keys() - addresses)
        return b"".join(sectors.get(address, bytes(SECTOR)) for address in addresses)

    @staticmethod
    def blank(name: str, geometry: str = "sssd", *, as_hfe: bool = False) -> Disk:
        if geometry not in GEOMETRIES:
            raise TigenError(f"{geometry!r} is not a disk geometry", hint=f"Choose from {', '.join(GEOMETRIES)}.")
        per_track, *shape = GEOMETRIES[geometry]
        total = GEOMETRIES[geometry].sectors
        volume = _VOLUME.pack(pack_name(require_legal(name)), total, per_track, b"DSK", b" ", *shape)
        disk = Disk(pad(volume, total * SECTOR))
        for sector in (0, _INDEX, *range(total, _BITMAP_BITS * disk._unit)):
            disk._mark(sector, used=True)
        disk.is_hfe = as_hfe
        return disk

    def to_bytes(self) -> bytes:
        """The host file."""
        if not self.is_hfe:
            return bytes(self._data)
        geometry = _geometry(self._data)
        if geometry.sectors != self.total or not _fits_a_floppy(geometry):
            raise TigenError(f"no floppy disk has the shape of this image's {self.total} sectors, so it cannot be HFE")
        return hfe.to_hfe(bytes(self._data), geometry)

    @property
    def geometry(self) -> str:
        *_, tracks, sides, density = _VOLUME.unpack_from(self._data)
        letters = f"{'D' if sides == 2 else 'S'}S{'S' if density < 2 else 'D' if density == 2 else 'H'}D"
        return letters + ("80" if tracks == 80 else "")

    @property
    def free(self) -> int:
        return len(self._free_units(self.entries())) * self._unit

    @property
    def shortfall(self) -> str | None:
        """What to tell the user if the image lacks some sectors of its disk."""
        if self._unreadable:
            return f"the image is damaged or cut short: {_describe(sorted(self._unreadable))} cannot be read"
        if self._present == self.total:
            return None
        return f"the disk image is cut short: it has {self._present} of its {self.total} sectors"

    def entries(self) -> list[Entry]:
        """The files, in the order of the index."""
        pointers = struct.unpack_from(f">{MAX_FILES}H", self._data, _INDEX * SECTOR)
        return [self._entry(pointer) for pointer in pointers[: (*pointers, 0).index(0)]]

    def names(self) -> list[str]:
        return [entry.name for entry in self.entries()]

    def find(self, name: str) -> Entry:
        """The file of that name, or else the only one that differs from it in letter case alone."""
        entries = self.entries()
        exact = [entry for entry in entries if entry.name == name]
        similar = [entry for entry in entries if entry.name.upper() == name.upper()]
        if exact or len(similar) == 1:
            return (exact or similar)[0]
        held = ", ".join(entry.name for entry in entries) or "no files"
        raise TigenError(self.shortfall or f"the disk has no file {name}", hint=f"It holds {held}.")

    def read(self, name: str) -> TIFile:
        return self.read_entry(self.find(name))

    def read_entry(self, entry: Entry) -> TIFile:
        if entry.damage:
            raise TigenError(f"{entry.name} is damaged: {entry.damage}")
        return entry.header._replace(sectors=b"".join(map(self._sector, entry.sectors))).with_count_mended()

    def doubts(self, entry: Entry) -> Iterator[str]:
        """Why a file that can be read may still not be what was saved."""
        if self.shortfall:
            yield self.shortfall
        own = {entry.descriptor, *entry.sectors}
        for other in self.entries():
            if other.descriptor != entry.descriptor and not own.isdisjoint((other.descriptor, *other.sectors)):
                yield f"{entry.name} is cross-linked with {other.name}, so one of them is damaged"

    def add(self, file: TIFile, replace: bool = False) -> None:
        require_legal(file.name)
        self._require_writable()
        draft = Disk(bytes(self._data))
        if file.name in self.names():
            if not replace:
                raise TigenError(f"the disk already has a file {file.name}", hint="Use --replace, or another --name.")
            draft.remove(file.name)
        draft._store(file)
        self._data = draft._data

    def remove(self, name: str, force: bool = False) -> None:
        self._require_writable()
        entry = self.find(name)
        if entry.header.protected and not force and not entry.damage:
            raise TigenError(f"{entry.name} is write-protected", hint="`tigen disk rm --force` removes it.")
        kept = [other for other in self.entries() if other.descriptor != entry.descriptor]
        # The sectors that a damaged descriptor points to may be anyone's.
        shared = self._units(self._owners(kept))
        for sector in {entry.descriptor, *(() if entry.damage else entry.sectors)}:
            if sector < self.total and sector // self._unit not in shared:
                self._mark(sector, used=False)
        self._write_index([other.descriptor for other in kept])

    def faults(self) -> Iterator[str]:
        """Everything that is wrong with the disk's structure."""
        if self.shortfall:
            yield self.shortfall
        _, _, per_track, _, _, tracks, sides, _ = _VOLUME.unpack_from(self._data)
        if per_track * tracks * sides not in (0, self.total) and self.total != _BITMAP_BITS:  # CompactFlash volumes
            yield f"{self.total} sectors do not match {sides} side(s) of {tracks} tracks of {per_track}"
        entries = self.entries()
        yield from self._index_faults(entries)
        yield from self._sector_faults(entries)

    def _index_faults(self, entries: list[Entry]) -> Iterator[str]:
        keys = [self._sort_key(entry.descriptor) for entry in entries if not entry.damage]
        if keys != sorted(keys):
            yield "the index is not sorted by name, so a real disk controller would miss some files"
        seen = set()
        for entry in entries:
            if entry.damage:
                yield f"{entry.name} is damaged: {entry.damage}"
            elif not is_legal(entry.name):
                yield f"{entry.name!r} is not a legal file name"
            if entry.name in seen:
                yield f"the index has {entry.name} twice"
            seen.add(entry.name)

    def _sector_faults(self, entries: list[Entry]) -> Iterator[str]:
        owners = self._owners(entries)
        shared, unmarked = defaultdict(list), defaultdict(list)
        for sector, names in sorted(owners.items()):
            if len(names) > 1:
                shared[" and ".join(names)].append(sector)
            if not self._is_marked(sector):
                unmarked[names[0]].append(sector)
        for files, sectors in shared.items():
            yield f"{files} are cross-linked: they share {_describe(sectors)}"
        for name, sectors in unmarked.items():
            yield f"{name} uses {_describe(sectors)}, which the bitmap calls free"
        units = self._units(owners)
        if lost := [at for at in range(self.total) if self._is_marked(at) and at // self._unit not in units]:
            yield f"lost: the bitmap reserves {_describe(lost)}, which no file uses"

    def _entry(self, descriptor: int) -> Entry:
        nameless = TIFile(f"?{descriptor}", 0, b"")
        if not _FIRST_DESCRIPTOR <= descriptor < self._present:
            return Entry(descriptor, nameless, damage=f"its descriptor {self._outside(descriptor)}")
        if descriptor in self._unreadable:
            return Entry(descriptor, nameless, damage="its descriptor cannot be read")
        block = self._sector(descriptor)
        header, count = unpack_descriptor(block)
        sectors: list[int] = []
        for low, middle, high in struct.iter_unpack("3B", block[DESCRIPTOR.size :]):
            if len(sectors) >= count or not (low or middle or high):
                break
            first = (low | (middle & 0xF) << 8) * self._cluster_unit
            cluster = range(first, first + min((middle >> 4 | high << 4) + 1, count) - len(sectors))
            if damage := self._cluster_damage(cluster, {descriptor, *sectors}):
                return Entry(descriptor, header, tuple(sectors), damage)
            sectors += cluster
        damage = None if len(sectors) == count else f"its clusters hold {len(sectors)} of its {count} sectors"
        return Entry(descriptor, header, tuple(sectors), damage)

    def _cluster_damage(self, cluster: range, earlier: set[int]) -> str | None:
        if not cluster:
            return "its chain of clusters runs backwards"
        for sector in (cluster[0], cluster[-1]):
            if not _FIRST_DESCRIPTOR <= sector < self._present:
                return f"a cluster {self._outside(sector)}"
        if unreadable := self._unreadable.intersection(cluster):
            return f"{_describe(sorted(unreadable))} cannot be read"
        if not earlier.isdisjoint(cluster):
            return f"its chain of clusters loops back to sector {min(earlier.intersection(cluster))}"
        return None

    def _outside(self, sector: int) -> str:
        if sector < _FIRST_DESCRIPTOR:
            return f"lies in sector {sector}, which is the disk's own"
        end = "the disk" if sector >= self.total else "the image, which is cut short"
        return f"reaches sector {sector}, beyond the end of {end}"

    def _owners(self, entries: list[Entry]) -> dict[int, list[str]]:
        owners = defaultdict(list, {0: ["the volume header"], _INDEX: ["the index"]})
        for entry in entries:
            for sector in (entry.descriptor, *entry.sectors):
                if sector < self.total:
                    owners[sector].append(entry.name)
        return owners

    def _units(self, sectors: Iterable[int]) -> set[int]:
        return {sector // self._unit for sector in sectors}

    def _free_units(self, entries: list[Entry]) -> list[int]:
        """The first sector of each. A bitmap can be wrong, so a unit is free only if no file uses it either."""
        used = self._units(self._owners(entries))
        starts = range(0, self._present - self._unit + 1, self._unit)
        return [sector for sector in starts if sector // self._unit not in used and not self._is_marked(sector)]

    def _require_writable(self) -> None:
        hint = "Copy its files to a new image with `tigen disk get` and `add`."
        if self.shortfall:
            raise TigenError(self.shortfall, hint=hint)
        if self._has_stray_sectors:  # such as a second disk on the other side
            raise TigenError("the image has data outside the disk's own sectors, which a change would lose", hint=hint)

    def _store(self, file: TIFile) -> None:
        entries = self.entries()
        for entry in entries:
            if entry.damage:
                raise TigenError(
                    f"{entry.name} is damaged ({entry.damage}), and adding a file could overwrite what is left of it",
                    hint="Remove it with `tigen disk rm`, or use another disk.",
                )
        if len(entries) == MAX_FILES:
            raise DiskFull(f"no room for {file.name}: the disk has {MAX_FILES} files, all that its index holds")
        free = [start + offset for start in self._free_units(entries) for offset in range(self._unit)]
        needed = self._unit + file.sector_count  # the descriptor has a unit to itself
        if len(free) < needed:
            raise DiskFull(f"no room for {file.name}: it needs {needed} sectors, and {len(free)} are free")
        descriptor = free[0]
        clusters = _allocate(free[self._unit :], file.sector_count, self._unit)
        if len(clusters) > _MAX_CLUSTERS:
            raise DiskFull(f"no room for {file.name}: the free sectors lie in more than {_MAX_CLUSTERS} pieces")
        self._write(descriptor, pad(pack_descriptor(file) + _pack_clusters(clusters, self._cluster_unit), SECTOR))
        for index, sector in enumerate(sector for cluster in clusters for sector in cluster):
            self._write(sector, file.sectors[index * SECTOR : (index + 1) * SECTOR])
        self._write_index([descriptor, *(entry.descriptor for entry in entries)])

    def _write_index(self, descriptors: list[int]) -> None:
        """Sorted, since the controller finds a name by binary search."""
        pointers = b"".join(descriptor.to_bytes(2) for descriptor in sorted(descriptors, key=self._sort_key))
        self._write(_INDEX, pointers.ljust(SECTOR, b"\0"))

    def _sort_key(self, descriptor: int) -> bytes:
        return self._sector(descriptor)[:NAME_LENGTH]

    def _sector(self, number: int) -> bytes:
        return bytes(self._data[number * SECTOR : (number + 1) * SECTOR])

    def _write(self, number: int, data: bytes) -> None:
        self._data[number * SECTOR : (number + 1) * SECTOR] = data
        self._mark(number, used=True)

    def _is_marked(self, sector: int) -> bool:
        byte, bit = divmod(sector // self._unit, 8)
        return bool(self._data[_BITMAP + byte] >> bit & 1)

    def _mark(self, sector: int, *, used: bool) -> None:
        byte, bit = divmod(sector // self._unit, 8)
        self._data[_BITMAP + byte] = self._data[_BITMAP + byte] & ~(1 << bit) | used << bit


def _geometry(first_sector: bytes | bytearray) -> Geometry:
    """The earliest disks leave the tracks and sides at zero, so the sides are worked out from the size."""
    _, total, per_track, _, _, tracks, _, density = _VOLUME.unpack_from(first_sector)
    per_track, tracks = per_track or GEOMETRIES["sssd"].per_track, tracks or _USUAL_TRACKS
    return Geometry(per_track, tracks, 1 if total <= per_track * tracks else 2, density)


def _fits_a_floppy(geometry: Geometry) -> bool:
    return geometry.per_track in (8, 9, 16, 18, 36) and geometry.tracks <= 84


def _runs(sectors: list[int]) -> list[range]:
    runs: list[range] = []
    for sector in sectors:
        if runs and runs[-1].stop == sector:
            runs[-1] = range(runs[-1].start, sector + 1)
        else:
            runs.append(range(sector, sector + 1))
    return runs


def _allocate(free: list[int], count: int, unit: int) -> list[range]:
    """The first gap that holds the whole file, or else the fewest gaps. The descriptors' area is used last."""
    spare = -count % unit  # of the last unit
    count += spare
    beyond_descriptors = [sector for sector in free if sector // unit * unit >= _FIRST_DATA]
    gaps = _runs(beyond_descriptors if len(beyond_descriptors) >= count else free)
    clusters = []
    for gap in sorted(gaps, key=lambda gap: -min(len(gap), count)):
        if count:
            clusters.append(gap[:count])
            count -= len(clusters[-1])
    clusters.sort(key=lambda cluster: cluster.start)
    if spare:
        clusters[-1] = clusters[-1][:-spare]
    return clusters


def _pack_clusters(clusters: list[range], unit: int) -> bytes:
    packed, last = b"", -1
    for cluster in clusters:
        last += len(cluster)
        packed += (cluster.start // unit | last << 12).to_bytes(3, "little")
    return packed


def _describe(sectors: list[int]) -> str:
    runs = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in _runs(sectors)]
    return f"sector{'s' * (len(sectors) > 1)} {', '.join(runs[:8])}{', ...' * (len(runs) > 8)}"
