title: Tiny
