# Data sets that are fetched once. `downloads` are the publisher's files. `files` are what those unpack to, and what
# the worker and train.py read. Checksums of the unpacked files also accept a copy that was compressed again.
format: 1
datasets:
  fashion-mnist:
    name: Fashion-MNIST
    credit: Han Xiao, Kashif Rasul and Roland Vollgraf, Zalando Research (2017). MIT licence.
    url: http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/
    downloads:
      train-images-idx3-ubyte.gz: {}
      train-labels-idx1-ubyte.gz: {}
      t10k-images-idx3-ubyte.gz: {}
      t10k-labels-idx1-ubyte.gz: {}
    download_bytes: 30878645
    files:
      train-images-idx3-ubyte: {bytes: 47040016, sha256: c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888}
      train-labels-idx1-ubyte: {bytes: 60008, sha256: bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9}
      t10k-images-idx3-ubyte: {bytes: 7840016, sha256: 5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b}
      t10k-labels-idx1-ubyte: {bytes: 10008, sha256: 0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34}
  cifar10:
    name: CIFAR-10
    credit: Alex Krizhevsky, Vinod Nair and Geoffrey Hinton, University of Toronto (2009).
    url: https://www.cs.toronto.edu/~kriz/
    downloads:
      cifar-10-binary.tar.gz: {md5: c32a1d4ab5d03f1284b67883e8d87530}
    download_bytes: 170052171
    hint: Kindling reads the binary version of CIFAR-10, not the Python version that torchvision fetches.
    files:
      data_batch_1.bin: {bytes: 30730000}
      data_batch_2.bin: {bytes: 30730000}
      data_batch_3.bin: {bytes: 30730000}
      data_batch_4.bin: {bytes: 30730000}
      data_batch_5.bin: {bytes: 30730000}
      test_batch.bin: {bytes: 30730000}
