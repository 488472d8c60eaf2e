INCLUDE boot/supervisor/memory.ld
