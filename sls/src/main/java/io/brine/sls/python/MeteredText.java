package io.brine.sls.python;

/** Text that reports its reading, so that a regular expression which backtracks can be ended. */
public final class MeteredText implements CharSequence {
  private final String text;
  private final int period;
  private final Runnable meter;
  private int reads;

  /** The meter runs once for every {@code period} characters that are read, and may throw. */
  public MeteredText(String text, int period, Runnable meter) {
    this.text = text;
    this.period = period;
    this.meter = meter;
  }

  @Override
  public char charAt(int index) {
    if (++reads == period) {
      reads = 0;
      meter.run();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
