/* qemu's RISC-V board `virt`, whose memory starts at 0x80000000. */
ENTRY(start)
stack_bottom = 0x80200000;
stack_top = 0x80210000;

SECTIONS {
    .text 0x80000000 : { KEEP(*(.entry)) *(.text .text.*) *(.rodata .rodata.* .srodata .srodata.*) }
    .data stack_bottom : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) }
    /DISCARD/ : { *(.eh_frame) }
}
ASSERT(SIZEOF(.data) == 0, "nothing here initialises variables")
