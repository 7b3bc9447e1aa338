# Nakajima and Matsui (2002), "Performance Analysis and Parallel Implementation of Dedicated Hash
# Functions", on a machine with a Pentium III's resources.
title: Hashing two and three messages at once
report: parallel-hashing
workloads: [md5, ripemd128, ripemd160, sha1, sha256]
input: hamlet
isa: alpha
opt: O2
machine: pentium3

# Each program compresses one block 32 times and 96 times. The difference is the cost of 64 blocks,
# with start-up, I/O and padding taken out. `il1: none` is a perfect instruction cache.
# With `units: 0` an extension runs on the two integer ALUs, as MMX shares p0 and p1 with x86.
experiments:
  plain:
    title: One message, on Alpha as it is
    points: &machines
      perfect-cache: {il1: none}
      real-cache: {}
      # The real processor works out addresses on ports of their own. This overstates them.
      third-alu: {il1: none, res.ialu: 3}
    grid: &blocks
      input: [{corpus: hamlet, repeat_block: 32}, {corpus: hamlet, repeat_block: 96}]

  wide:
    title: The two hashes with 64-bit words
    workloads: [sha512, whirlpool]
    opt: O1   # at -O2 gcc's scheduling spills Whirlpool's state: see the study whirlpool-ptlu
    baseline: {opt: O1}
    explain: true
    points: *machines
    grid: *blocks

  one:
    title: One message, with a rotate as on x86 (method 1)
    workloads: [md5-rotate, ripemd128-rotate, ripemd160-rotate, sha1-rotate, sha256-rotate]
    extensions: rotate
    set: {ext.rotate.units: 0}
    explain: true
    points: *machines
    grid: *blocks

  two:
    title: Two messages in the halves of a register (method 2)
    workloads: [md5-x2, ripemd128-x2, ripemd160-x2, sha1-x2, sha256-x2]
    extensions: packed
    set: {ext.packed.units: 0}
    explain: true
    points: *machines
    grid: *blocks

  three:
    title: Two packed messages and a scalar one (method 3)
    workloads: [md5-x3, ripemd128-x3, ripemd160-x3, sha1-x3, sha256-x3]
    extensions: [packed, rotate]
    set: {ext.packed.units: 0, ext.rotate.units: 0}
    explain: true
    points: *machines
    grid: *blocks
