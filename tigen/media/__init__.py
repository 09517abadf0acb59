"""TI files and what holds them: TIFILES, V9T9, disk images and cassette audio. Bytes in, bytes out."""
