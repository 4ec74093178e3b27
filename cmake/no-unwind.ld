/* Added to the linker's own script: leaves out the unwind tables. See shared.cmake. */
SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;
