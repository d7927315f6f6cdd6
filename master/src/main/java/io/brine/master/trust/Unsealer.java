package io.brine.master.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.bus.AvroCodec;
import io.brine.bus.OrderSigner;
import io.brine.bus.OrderVerifier;
import io.brine.bus.protocol.Protocol;
import io.brine.schemas.Job;
import io.brine.schemas.Order;
import io.brine.schemas.SignedOrder;
import io.brine.sls.BrineException;

/** Gives a minion the secret keywords of a job that a master has signed for it. */
public final class Unsealer {
  private final AvroCodec codec;
  private final OrderVerifier verifier;
  private final Sealer sealer;

  public Unsealer(AvroCodec codec, OrderSigner signer, Sealer sealer) {
    this.codec = codec;
    this.verifier = new OrderVerifier(codec, signer.publicKeys());
    this.sealer = sealer;
  }

  /** The keywords as a JSON object. */
  public String unseal(String minion, Protocol.Unseal request) {
    Order order =
        verifier
            .openFor(minion, codec.decode(request.signedOrder(), SignedOrder.class))
            .orElseThrow(() -> new BrineException("The job is not for this minion"));
    if (!(order.getBody() instanceof Job job)
        || request.call() < 0
        || request.call() >= job.getCalls().size()) {
      throw new BrineException("The order has no call number " + request.call());
    }
    byte[] sealed = AvroCodec.bytesOf(job.getCalls().get(request.call()).getSealed());
    return sealed.length == 0 ? "{}" : new String(sealer.open(sealed), UTF_8);
  }
}
