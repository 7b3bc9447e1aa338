cloppert:
  type: report
  title: Software and Hardware Performance Tuning for Cryptographic Hash Functions
  author: Cloppert, Michael
  date: 2005
  note: With contributions by Tyler Newton
simplescalar:
  type: report
  title: The SimpleScalar Tool Set, Version 2.0
  author: ["Burger, Doug", "Austin, Todd M."]
  serial-number: University of Wisconsin–Madison technical report 1342
  date: 1997
md5:
  type: report
  title: The MD5 Message-Digest Algorithm
  author: Rivest, Ronald L.
  serial-number: RFC 1321
  date: 1992
ripemd:
  type: article
  title: "RIPEMD-160: A Strengthened Version of RIPEMD"
  author: ["Dobbertin, Hans", "Bosselaers, Antoon", "Preneel, Bart"]
  date: 1996
  parent:
    type: proceedings
    title: Fast Software Encryption
sha:
  type: report
  title: Secure Hash Standard
  author: {name: NIST}
  serial-number: FIPS PUB 180-1
  date: 1995
