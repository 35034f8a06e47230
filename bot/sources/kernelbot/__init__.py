"""Reading tables of KernelBot's shape, which every source has, and mirroring them in memory."""
