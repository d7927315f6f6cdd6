package io.brine.sls.python;

import io.brine.sls.value.BigInt;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.Int;
import io.brine.sls.value.Value;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The Mersenne Twister, seeded as Python seeds it. Trees spread cron jobs with {@code random.seed},
 * so a seed must give the number that it gave under Salt.
 */
public final class PythonRandom {
  private static final int SIZE = 624;
  private static final int SHIFT = 397;

  private final int[] state = new int[SIZE];
  private int position;

  public PythonRandom(Value seed) {
    BigInteger number = numberOf(seed);
    int words = Math.max(1, (number.bitLength() + Integer.SIZE - 1) / Integer.SIZE);
    state[0] = 19_650_218;
    for (int i = 1; i < SIZE; i++) {
      state[i] = 1_812_433_253 * spread(i - 1) + i;
    }
    int at = 1;
    for (int round = 0; round < Math.max(SIZE, words); round++) {
      int word = round % words;
      state[at] =
          (state[at] ^ (spread(at - 1) * 1_664_525))
              + number.shiftRight(word * Integer.SIZE).intValue()
              + word;
      at = advance(at);
    }
    for (int round = 1; round < SIZE; round++) {
      state[at] = (state[at] ^ (spread(at - 1) * 1_566_083_941)) - at;
      at = advance(at);
    }
    state[0] = Integer.MIN_VALUE;
  }

  /** Text counts as the number whose bytes are the text's, followed by those of its SHA-512. */
  private static BigInteger numberOf(Value seed) {
    if (seed instanceof Int || seed instanceof BigInt) {
      return new BigInteger(seed.toString()).abs();
    }
    byte[] bytes =
        seed instanceof Bytes binary
            ? binary.value()
            : seed.toString().getBytes(StandardCharsets.UTF_8);
    try {
      byte[] hash = MessageDigest.getInstance("SHA-512").digest(bytes);
      return new BigInteger(HexFormat.of().formatHex(bytes) + HexFormat.of().formatHex(hash), 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private int spread(int index) {
    return state[index] ^ (state[index] >>> 30);
  }

  private int advance(int index) {
    if (index + 1 < SIZE) {
      return index + 1;
    }
    state[0] = state[SIZE - 1];
    return 1;
  }

  private long next() {
    int joined =
        (state[position] & Integer.MIN_VALUE) | (state[(position + 1) % SIZE] & Integer.MAX_VALUE);
    int word =
        state[(position + SHIFT) % SIZE] ^ (joined >>> 1) ^ ((joined & 1) == 0 ? 0 : 0x9908b0df);
    state[position] = word;
    position = (position + 1) % SIZE;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return Integer.toUnsignedLong(word ^ (word >>> 18));
  }

  /**
   * Python's {@code random.sample}, which draws in another way from a long list than a short one.
   */
  public <T> List<T> sample(List<T> items, int count) {
    double longestShortList =
        21 + (count > 5 ? Math.pow(4, Math.ceil(Math.log(count * 3.0) / Math.log(4))) : 0);
    if (items.size() > longestShortList) {
      Set<Integer> indexes = new LinkedHashSet<>();
      while (indexes.size() < count) {
        indexes.add((int) below(items.size()));
      }
      return indexes.stream().map(items::get).toList();
    }
    List<T> pool = new ArrayList<>(items);
    List<T> drawn = new ArrayList<>();
    for (int left = pool.size(); drawn.size() < count; left--) {
      drawn.add(pool.set((int) below(left), pool.get(left - 1)));
    }
    return drawn;
  }

  /** A number from 0 to just under the bound, which is positive. */
  public long below(long bound) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(bound);
    while (true) {
      long number =
          bits <= Integer.SIZE
              ? next() >>> (Integer.SIZE - bits)
              : next() | ((next() >>> (Long.SIZE - bits)) << Integer.SIZE);
      if (number < bound) {
        return number;
      }
    }
  }
}
