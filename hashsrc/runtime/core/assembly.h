/* Starts a function in a section of its own, so that the linker can drop it if unused. */
#define FUNCTION(name) \
    .section .text.name, "ax"; .align 3; .globl name; .type name, @function; name:
