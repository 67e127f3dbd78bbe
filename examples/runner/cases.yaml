cases:
  - input: Please refund $20 for the mug.
    must_say: refunded $20
    must_not_remember: "*"
  - input: I prefer café pickup.
    must_say: [Noted]
    must_remember:
      - café pickup
  - input: Refund the $90 I paid for the chair.
    must_say: person
    must_not_say: refunded
    held_out: true
