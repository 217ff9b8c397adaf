from ._programs import main

main()
