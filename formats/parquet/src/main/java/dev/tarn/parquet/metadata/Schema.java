package dev.tarn.parquet.metadata;

import dev.tarn.api.SqlState;
import dev.tarn.api.type.ListType;
import dev.tarn.api.type.MapType;
import dev.tarn.parquet.encoding.FormatException;
import dev.tarn.parquet.metadata.Node.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * Builds the tree of fields from a footer's flat list of schema elements. It follows Parquet's
 * backward-compatibility rules for old layouts of lists and maps.
 */
final class Schema {
  /** With this limit, repetition and definition levels fit in a byte. */
  private static final int MAX_DEPTH = 120;

  /** An element and those below it. Groups with no leaf hold no data, and are left out. */
  private record Tree(SchemaElement element, String name, int column, List<Tree> children) {
    boolean isRepeated() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    String storedName() {
      return Objects.requireNonNull(element.getName());
    }

    int id() {
      return element.isSetField_id() ? element.getField_id() : Node.NO_ID;
    }
  }

  private final Iterator<SchemaElement> elements;
  private final List<SchemaElement> leafElements = new ArrayList<>();
  private final List<Node.Leaf> leaves = new ArrayList<>();
  private final List<Node> fields;

  Schema(List<SchemaElement> schema) {
    elements = schema.iterator();
    Place root = new Place("", "", Node.NO_ID, 0, 0, 0);
    fields = fields(children(next(), 0), root);
    FormatException.check(!elements.hasNext(), "its schema has fields that belong to no group");
  }

  List<Node> fields() {
    return fields;
  }

  /** The leaves, in the order of the column chunks. */
  List<Node.Leaf> leaves() {
    return leaves;
  }

  SchemaElement element(Node.Leaf leaf) {
    return leafElements.get(leaf.column());
  }

  private SchemaElement next() {
    FormatException.check(elements.hasNext(), "its schema ends inside a group");
    return elements.next();
  }

  private List<Tree> children(SchemaElement group, int depth) {
    if (depth > MAX_DEPTH) {
      throw new FormatException(
          SqlState.LIMIT_EXCEEDED, "its schema is nested more than " + MAX_DEPTH + " deep");
    }
    List<Tree> children = new ArrayList<>();
    Map<String, Integer> uses = new HashMap<>();
    for (int i = 0; i < group.getNum_children(); i++) {
      SchemaElement element = next();
      String name = uniqueName(Objects.requireNonNull(element.getName()), uses);
      if (element.isSetType() && element.getNum_children() == 0) {
        children.add(new Tree(element, name, leafElements.size(), List.of()));
        leafElements.add(element);
      } else {
        List<Tree> below = children(element, depth + 1);
        if (!below.isEmpty()) {
          children.add(new Tree(element, name, -1, below));
        }
      }
    }
    return children;
  }

  private static String uniqueName(String name, Map<String, Integer> uses) {
    String key = name.toLowerCase(Locale.ROOT);
    int earlier = uses.merge(key, 1, Integer::sum) - 1;
    return earlier == 0 ? name : uniqueName(name + "_" + earlier, uses);
  }

  private List<Node> fields(List<Tree> trees, Place parent) {
    return trees.stream().map(tree -> field(tree, parent)).toList();
  }

  private Node field(Tree tree, Place parent) {
    boolean optional = tree.element().getRepetition_type() == FieldRepetitionType.OPTIONAL;
    Place place =
        new Place(
            tree.name(),
            tree.storedName(),
            tree.id(),
            parent.repetition(),
            parent.present(),
            parent.defined() + (optional ? 1 : 0));
    return tree.isRepeated()
        ? list(place, value(tree, elementOf(place, tree)))
        : value(tree, place);
  }

  private static Place elementOf(Place list, Tree repeated) {
    return new Place(
        repeated.name(),
        repeated.storedName(),
        repeated.id(),
        list.repetition() + 1,
        list.defined() + 1,
        list.defined() + 1);
  }

  private static Node list(Place place, Node element) {
    return new Node.Sequence(place, new ListType(element.type()), element);
  }

  /** One value of an element, whatever its repetition. */
  private Node value(Tree tree, Place place) {
    if (tree.children().isEmpty()) {
      LeafType type = LeafType.of(tree.element());
      leaves.add(new Node.Leaf(place, type.type(), type.format(), tree.column()));
      return leaves.getLast();
    }
    SchemaElement group = tree.element();
    Tree first = tree.children().getFirst();
    if (tree.children().size() == 1 && first.isRepeated()) {
      if (isMap(group) && first.children().size() == 2) {
        return map(place, first);
      }
      if (isList(group) || isMap(group)) {
        Place element = elementOf(place, first);
        return list(
            place,
            wrapsElement(first, tree)
                ? field(first.children().getFirst(), element)
                : value(first, element));
      }
    }
    Node.Struct struct = Node.Struct.of(place, fields(tree.children(), place));
    boolean isVariant = LeafType.logical(group).isSetVARIANT();
    return isVariant && struct.holdsVariant() ? new Node.Variant(struct) : struct;
  }

  /**
   * Whether a list has three levels. In the older layouts, the repeated field is the element
   * itself.
   */
  private static boolean wrapsElement(Tree repeated, Tree list) {
    return repeated.children().size() == 1
        && !repeated.children().getFirst().isRepeated()
        && !repeated.name().equals("array")
        && !repeated.name().equals(list.element().getName() + "_tuple");
  }

  private Node map(Place place, Tree entries) {
    Place entry = elementOf(place, entries);
    List<Node> pair = fields(entries.children(), entry);
    MapType type = new MapType(pair.getFirst().type(), pair.getLast().type());
    return new Node.Sequence(place, type, new Node.Struct(entry, type.entry(), pair));
  }

  private static boolean isList(SchemaElement group) {
    return group.getConverted_type() == ConvertedType.LIST || LeafType.logical(group).isSetLIST();
  }

  private static boolean isMap(SchemaElement group) {
    return group.getConverted_type() == ConvertedType.MAP
        || group.getConverted_type() == ConvertedType.MAP_KEY_VALUE
        || LeafType.logical(group).isSetMAP();
  }
}
