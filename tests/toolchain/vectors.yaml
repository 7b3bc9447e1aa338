# Published digests, by hash and message.
md4: # RFC 1320, appendix A.5
  "": 31d6cfe0d16ae931b73c59d7e0c089c0
  abc: a448017aaf21d8525fc10ae87aa6729d
  message digest: d9130a8164549fe818874806e1c7014b
  &digits "12345678901234567890123456789012345678901234567890123456789012345678901234567890":
    e33b4ddc9c38f2199c3e7b164fcc0536
md5: # RFC 1321, appendix A.5
  "": d41d8cd98f00b204e9800998ecf8427e
  abc: 900150983cd24fb0d6963f7d28e17f72
  message digest: f96b697d7cb7938d525a2f31aaf161d0
  *digits : 57edf4a22be3c955ac49da2e2107b67a
sha1: # FIPS 180-2, appendix A
  abc: a9993e364706816aba3e25717850c26c9cd0d89d
  &two_blocks abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq:
    84983e441c3bd26ebaae4aa1f95129e5e54670f1
ripemd0: # the RIPE project's final report
  "": 9f73aa9b372a9dacfb86a6108852e2d9
  a: 486f74f790bc95ef7963cd2382b4bbc9
  abc: 3f14bad4c2f9b0ea805e5485d3d6882d
  message digest: 5f5c7ebe1abbb3c7036482942d5f9d49
  abcdefghijklmnopqrstuvwxyz: ff6e1547494251a1cca6f005a6eaa2b4
  *digits : dfd6b45f60fe79bbbde87c6bfc6580a5
ripemd128: # Dobbertin, Bosselaers and Preneel, 1996
  "": cdf26213a150dc3ecb610f18f6b38b46
  a: 86be7afa339d0fc7cfc785e72f578d33
  abc: c14a12199c66e4ba84636b0f69144c77
  message digest: 9e327b3d6e523062afc1132d7df9d1b8
  *two_blocks : a1aa0689d0fafa2ddc22e88b49133a06
  *digits : 3f45ef194732c2dbb2c4a2c769795fa3
ripemd160: # the same
  "": 9c1185a5c5e9fc54612808977ee8f548b2258d31
  abc: 8eb208f7e05d987a9b044a8e98c6b087f15a0bfc
  *two_blocks : 12a053384a9c0c88e405a06c27dcf49ada62eb2b
  *digits : 9b752e45573d4b39f4dbd3323cab82bf63326bfb
sha256: # FIPS 180-2, appendix B
  abc: ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
  *two_blocks : 248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1
sha512: # FIPS 180-2, appendix C
  abc: "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a\
    2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"
  ? "abcdefghbcdefghicdefghijdefghijkefghijklfghijklmghijklmn\
    hijklmnoijklmnopjklmnopqklmnopqrlmnopqrsmnopqrstnopqrstu"
  : "8e959b75dae313da8cf4f72814fc143f8f7779c6eb9f7fa17299aeadb6889018\
    501d289e4900f7e4331b99dec4b5433ac7d329eeb6dd26545e96e55b874be909"
whirlpool: # ISO/IEC 10118-3
  "": "19fa61d75522a4669b44e39c1d2e1726c530232130d407f89afee0964997f7a7\
    3e83be698b288febcf88e3e03c4f0757ea8964e59b63d93708b138cc42a66eb3"
  abc: "4e2448a4c6f486bb16b6562c73b4020bf3043e3a731bce721ae1b303d97e6d4c\
    7181eebdb6c57e277d0e34957114cbd6c797fc9d95d8b582d225292076d4eef5"
