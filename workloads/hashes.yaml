# Each reads standard input and prints its digest. The keys are those of a workload in a study.
md4:
  title: MD4
  hash_source: ../hashsrc/md4.c
  expect: {hash: md4}

md5:
  title: MD5
  hash_source: ../hashsrc/md5.c
  expect: {hash: md5}

sha1:
  title: SHA-1
  hash_source: ../hashsrc/sha1.c
  expect: {hash: sha1}

ripemd0:
  title: RIPEMD
  hash_source: ../hashsrc/ripemd0.c
  expect: {hash: ripemd0}

ripemd128:
  title: RIPEMD-128
  hash_source: ../hashsrc/ripemd128.c
  expect: {hash: ripemd128}

ripemd160:
  title: RIPEMD-160
  hash_source: ../hashsrc/ripemd160.c
  expect: {hash: ripemd160}

sha256:
  title: SHA-256
  hash_source: ../hashsrc/sha256.c
  expect: {hash: sha256}

sha512:
  title: SHA-512
  hash_source: ../hashsrc/sha512.c
  flags: [-DWORD_BITS=64]
  expect: {hash: sha512}

whirlpool:
  title: Whirlpool
  hash_source: ../hashsrc/whirlpool.c
  flags: [-DWORD_BITS=64]
  expect: {hash: whirlpool}
