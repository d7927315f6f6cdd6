"""Publishes an Avro event to Brine with Confluent's client, and prints it once it is verified.

    python publish_and_watch.py PUBLISHER_DIR MONITOR_DIR TAG JSON

The directories are those that `brine-key --client` wrote.
"""

import json
import sys
import time
import uuid
from pathlib import Path

from confluent_kafka import Consumer, Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

INBOX, EVENTS = "brine.inbox", "brine.events"
SCHEMA = {
    "type": "record",
    "name": "InboxEvent",
    "namespace": "io.brine.schemas",
    "fields": [{"name": "tag", "type": "string"}, {"name": "data", "type": "string"}],
}


def kafka_settings(directory):
    return dict(line.split("=", 1) for line in (directory / "kcat.conf").read_text().splitlines())


def registry(directory):
    return SchemaRegistryClient(
        {
            "url": (directory / "registry.url").read_text().strip(),
            "ssl.ca.location": str(directory / "ca.crt"),
            "ssl.certificate.location": str(directory / "client.crt"),
            "ssl.key.location": str(directory / "client.key"),
        }
    )


def publish(directory, tag, data):
    serialize = AvroSerializer(registry(directory), json.dumps(SCHEMA))
    producer = Producer(kafka_settings(directory) | {"enable.idempotence": True})
    producer.produce(
        INBOX,
        serialize({"tag": tag, "data": data}, SerializationContext(INBOX, MessageField.VALUE)),
    )
    if producer.flush(60):
        sys.exit("Kafka did not take the event")


def watch(directory, tag):
    deserialize = AvroDeserializer(registry(directory))
    consumer = Consumer(
        kafka_settings(directory)
        | {"group.id": f"watch-{uuid.uuid4()}", "auto.offset.reset": "earliest"}
    )
    consumer.subscribe([EVENTS])
    deadline = time.monotonic() + 60
    try:
        while time.monotonic() < deadline:
            message = consumer.poll(1)
            if message and not message.error():
                event = deserialize(
                    message.value(), SerializationContext(EVENTS, MessageField.VALUE)
                )
                if event["tag"] == tag:
                    return event
    finally:
        consumer.close()
    sys.exit(f"No event with the tag {tag} came")


if __name__ == "__main__":
    publisher, monitor, tag, data = sys.argv[1:]
    publish(Path(publisher), tag, data)
    print(json.dumps(watch(Path(monitor), tag)))
