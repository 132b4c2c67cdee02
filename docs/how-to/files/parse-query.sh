#!/bin/sh
# A stand-in for your parser. It exits with 0 if the file holds a query such as
#   (size<10|kind=log)&!owner=root
sed -E -e 's/[a-z]+[<=>]([a-z]+|[0-9]+)/#/g;t a' -e ':a' -e 's/!#|#[&|]#|\(#\)/#/;t a' "$1" | tr '\n' ' ' | grep -qx '# \{0,1\}' &&
    ! grep -q '#' "$1" && [ "$(wc -l < "$1")" -eq 0 ]
