from chatview.cli import main

main()
