"""Zip archives in a process that lives on."""

import os
import zipfile

import pytest
import terrain


def test_a_member_that_cannot_be_unpacked_leaves_no_file_open(tmp_path):
    path = tmp_path / "dem.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("dem.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n")

    def open_after_refusal():
        with pytest.raises(terrain.Error):
            terrain.import_(path).evaluate()
        return len(os.listdir("/proc/self/fd"))

    assert open_after_refusal() == open_after_refusal()
