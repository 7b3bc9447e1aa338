/* One text, one data and one bss section: all that SimpleScalar's loader needs. The two start
 * addresses come from the command line. A section not named here is an error. */
ENTRY(__start)

SECTIONS
{
    .text : { *(.text .text.*) _etext = .; }

    /* The loader refuses empty data, and would ignore a separate global offset table. */
    .data : {
        QUAD(0)
        *(.rodata .rodata.* .data .data.*)
        . = ALIGN(8);
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
        __fini_array_end = .;
        *(.got .got.plt .sdata .sdata.*)
        . = ALIGN(16);
    }

    .bss : { *(.sbss .sbss.* .scommon .bss .bss.* COMMON) . = ALIGN(16); _end = .; }

    .hsext 0 : { KEEP(*(.hsext)) }

    /DISCARD/ : {
        *(.comment .note.* .eh_frame .debug_* .mdebug* .pdr .reginfo .MIPS.* .gnu.attributes)
        *(.rel.* .rela.* .plt .iplt)
    }
}
