// Timings on a real machine. Every report ends with them once the target `host` has been made.
#import "data.typ": *
#import "tables.typ": data-table
#import "study.typ": note

#let host-timings() = if "host" in facts {
  let host = facts.host
  block(breakable: false)[
    #heading(numbering: none)[Measured on a real machine, not simulated]
    #note(colour: accent)[This section alone is from real hardware.][
      It differs between machines and from run to run, and no claim above rests on it.
    ]

    The same C ran on #host.processor, built by #host.compiler with #raw(host.flags). Lanes are
    independent messages in one of the compiler's vector types, and each lane's digest was checked.
    Two 32-bit lanes fill only 64 bits, a size for which a processor may have fewer instructions.
    A program compresses one block over and over, so code and data stay in cache, and its start-up
    is taken out. OpenSSL's column is #host.openssl through Python's `hashlib`, on one message in a
    buffer of #host.buffer. It may use assembly language and the processor's hash instructions.

    #data-table("study.host", caption: [
      Millions of bytes per second of CPU time, over all lanes: the best of #host.repeats runs. The
      median was at most #host.spread lower. A dash is a hash that vector types cannot express, or
      that this OpenSSL does not offer.
    ])
  ]
}
