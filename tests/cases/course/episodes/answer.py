print("answer", 6 + 7)
