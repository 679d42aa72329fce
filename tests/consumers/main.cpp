double product_entry(int n);

int main() { return product_entry(100) == 600 ? 0 : 1; }
