"""Working through files and pipes: bytes are cut into blocks, and each block is dealt with alone."""
