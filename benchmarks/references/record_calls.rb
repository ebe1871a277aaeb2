# Records which method each line of a Ruby project calls, while its tests run. recorded.py scores against the result.
#
#   cd PROJECT && CALLS=calls.json ruby -r ./PATH/TO/record_calls.rb -Ilib -Itest -e 'Dir["test/**/*_test.rb"].each { |f| load f }'
#
# A row is the caller's path and line, the name, and the method's path and line. Those are null for a method from outside.
require "json"

root = "#{Dir.pwd}/"
output = File.expand_path(ENV.fetch("CALLS"))
recording_process = Process.pid
calls = {}
within = Hash.new do |known, path|
  full = path && File.expand_path(path, root)
  known[path] = full&.start_with?(root) ? full.delete_prefix(root) : nil
end

trace = TracePoint.new(:call, :c_call) do |event|
  # A method that is written in C, or by attr_reader, has no frame yet.
  site = event.event == :call ? caller_locations(2, 1).first : event
  next unless site && (path = within[site.path])

  key = [path, site.lineno, event.callee_id, event.defined_class.__id__]
  next if calls.key?(key)

  owner = event.defined_class
  is_defined = owner.method_defined?(event.callee_id) || owner.private_method_defined?(event.callee_id)
  place = owner.instance_method(event.callee_id).source_location if is_defined
  place = [event.path, event.lineno] if event.event == :call && event.callee_id == event.method_id
  calls[key] = place && within[place[0]] ? [within[place[0]], place[1]] : [nil, nil]
end

# Test runners start from a later at_exit, which runs before this one.
at_exit do
  trace.disable
  rows = calls.map { |(path, line, name, _), place| [path, line, name, *place] }.uniq
  File.write(output, JSON.generate(rows)) if Process.pid == recording_process
end
trace.enable
