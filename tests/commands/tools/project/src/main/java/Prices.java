public final class Prices {
    public int of(String item) { return item.length(); }

    public int total(Prices prices, String... items) {
        int total = 0;
        for (String item : items) total += prices.of(item);
        return total > 1000 ? total - 50 : total;
    }

    public void neverCalled() { throw new UnsupportedOperationException(); }
}
