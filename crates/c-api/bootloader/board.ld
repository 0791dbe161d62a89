/* qemu's mps2-an386. A program lies at 0, or where --section-start=.text=ADDRESS puts it. */
ENTRY(reset)
stack_bottom = 0x20000000;
stack_top = 0x20010000;

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.*) }
    .data stack_bottom : { *(.data .data.* .bss .bss.*) }
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.*) }
}
ASSERT(SIZEOF(.data) == 0, "nothing here initialises variables")
