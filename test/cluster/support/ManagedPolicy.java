import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Allows a topic whose name starts with "managed" only settings that Confluent Cloud lists as editable. */
public class ManagedPolicy implements CreateTopicPolicy {
  // With flush.messages, which only a topic of one replica gets. Confluent Cloud has none such.
  private static final Set<String> EDITABLE = Set.of(
      "cleanup.policy", "delete.retention.ms", "max.compaction.lag.ms", "max.message.bytes", "min.compaction.lag.ms",
      "min.insync.replicas", "retention.bytes", "retention.ms", "flush.messages");

  public void validate(RequestMetadata request) {
    if (!request.topic().startsWith("managed")) return;
    Map<String, String> settings = request.configs();
    if (!EDITABLE.containsAll(settings.keySet())) throw new PolicyViolationException("A setting is not editable");
    if (Long.parseLong(settings.get("max.compaction.lag.ms")) < 3_600_000) {
      throw new PolicyViolationException("The compaction lag is too short");
    }
  }

  public void configure(Map<String, ?> settings) {}

  public void close() {}
}
