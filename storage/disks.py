"""Tells whether a file lies on a network disk, where SQLite's write-ahead log is unsafe."""

from pathlib import Path

import psutil

_NETWORK_SYSTEMS = (
    *("nfs", "lustre", "gpfs", "beegfs", "ceph", "panfs", "weka", "afs", "cifs", "smb", "afpfs"),
    *("webdav", "9p", "virtiofs", "fuse.sshfs", "fuse.glusterfs", "fuse.ceph"),
)


def is_on_network(path: Path) -> bool:
    if path.drive.startswith("\\\\"):  # a share on Windows
        return True
    disks = [d for d in psutil.disk_partitions(all=True) if path.is_relative_to(d.mountpoint)]
    disk = max(reversed(disks), key=lambda disk: len(disk.mountpoint), default=None)
    return disk is not None and (
        disk.fstype.startswith(_NETWORK_SYSTEMS) or "remote" in disk.opts.split(",")
    )
