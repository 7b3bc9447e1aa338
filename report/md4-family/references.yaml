bosselaers:
  type: article
  title: Even Faster Hashing on the Pentium
  author: Bosselaers, Antoon
  date: 1997
  parent:
    type: proceedings
    title: Rump session of Eurocrypt
