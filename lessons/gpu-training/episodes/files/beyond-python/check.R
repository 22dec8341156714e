library(torch)

cat("GPUs", cuda_device_count(), "\n")
stopifnot(cuda_is_available())

ones <- torch_ones(512, 512, device = "cuda")
product <- torch_matmul(ones, ones)
cat("product on", product$device$type, product[1, 1]$item(), "\n")
stopifnot(product[1, 1]$item() == 512)
saveRDS(as_array(product$cpu()), "product.rds")
