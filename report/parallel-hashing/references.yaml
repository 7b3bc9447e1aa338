nakajima:
  type: article
  title: Performance Analysis and Parallel Implementation of Dedicated Hash Functions
  author: ["Nakajima, Junko", "Matsui, Mitsuru"]
  date: 2002
  page-range: 165-180
  parent:
    type: proceedings
    title: Eurocrypt 2002, LNCS 2332
