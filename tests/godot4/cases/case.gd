extends Node
## What the cases share. A case prints a line for each check that fails, and "passed N" at its end.

var _passed := 0


func _ready() -> void:
	await call("run")
	print("passed ", _passed)
	get_tree().quit()


func same(what: String, got: Variant, expected: Variant) -> void:
	holds("%s: %s, not %s" % [what, got, expected], typeof(got) == typeof(expected) and got == expected)


func near(what: String, got: Variant, expected: Variant, within := 1e-4) -> void:
	var gap: Variant = got - expected
	holds("%s: %s, not %s" % [what, got, expected], (gap.length() if gap is Vector3 else absf(gap)) <= within)


func holds(what: String, condition: bool) -> void:
	if condition:
		_passed += 1
	else:
		print("FAILED ", what)


func fails(object: Object, result: int, code: int, word: String) -> void:
	same(word, result, code)
	holds("'%s' lacks '%s'" % [object.last_error(), word], word in object.last_error())


func until(what: String, condition: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 30000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	holds("timed out waiting for " + what, condition.call())


func frames(count: int) -> void:
	for i in count:
		await get_tree().physics_frame
		await get_tree().process_frame
