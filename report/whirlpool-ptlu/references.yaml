hilewitz:
  type: article
  title: Accelerating the Whirlpool Hash Function Using Parallel Table Lookup and Fast Cyclical Permutation
  author: ["Hilewitz, Yedidya", "Yin, Yiqun Lisa", "Lee, Ruby B."]
  date: 2008
